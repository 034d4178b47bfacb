import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "../shared/database/database.ts";
import type { Environment } from "../shared/environment.ts";
import { TriagedeskError } from "../shared/errors.ts";

/** So that a mistyped --data does not pass for an installation with nothing in it. */
export function requireInstallation({ databaseUrl, dataDir }: Environment): void {
  if (databaseUrl || existsSync(join(dataDir, "database"))) return;
  throw new TriagedeskError(
    "no_installation",
    `There is no installation in ${dataDir}. Name its folder with --data, or set DATABASE_URL.`,
  );
}

/** Opens the database alone, with no queue or settings, and no log in the command's output. */
export async function withStorage<Result>(
  env: Environment,
  work: (db: Database) => Promise<Result>,
): Promise<Result> {
  const { openStorage } = await import("../shared/database/open-storage.ts");
  const { createLog } = await import("../shared/log.ts");
  const storage = await openStorage(env, createLog("silent"));
  try {
    return await work(storage.db);
  } finally {
    await storage.stop();
  }
}
