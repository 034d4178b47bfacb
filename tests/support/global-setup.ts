import { rmSync } from "node:fs";
import { makeDataFolder } from "./data-folder.ts";

/** Makes the template database once, before the first test files would each make their own. */
export async function setup() {
  rmSync(await makeDataFolder(), { recursive: true });
}
