import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { EmbeddedPool } from "../../shared/database/embedded-pool.ts";
import { temporaryFolder } from "./programs.ts";

const CACHE = fileURLToPath(new URL("../../node_modules/.cache/", import.meta.url));
/** For TRIAGEDESK_CACHE, so that tests share the starter classifier and leave the home folder alone. */
export const MODEL_CACHE = join(CACHE, "triagedesk");
const TEMPLATE = join(CACHE, "empty-database");

/** A data folder with an empty, unmigrated database, copied because making one takes several seconds. */
export async function makeDataFolder(): Promise<string> {
  if (!existsSync(TEMPLATE)) {
    mkdirSync(CACHE, { recursive: true });
    const made = mkdtempSync(`${TEMPLATE}-`);
    await (await EmbeddedPool.open(made, "public")).end();
    try {
      renameSync(made, TEMPLATE);
    } catch {
      // Another test file got there first.
      rmSync(made, { recursive: true });
    }
  }
  const folder = temporaryFolder("data");
  cpSync(TEMPLATE, join(folder, "database"), { recursive: true });
  return folder;
}
