import { describe, test } from "vitest";
import { findProgram } from "./programs.ts";

/** A suite that needs installed programs. Without them it says that it was skipped; in CI it fails. */
export function describeWith(programs: string[], title: string, suite: () => void): void {
  const missing = programs.filter((name) => !findProgram(name));
  if (missing.length === 0) return void describe(title, suite);
  const note = `${title}: needs ${missing.join(" and ")}`;
  if (process.env.TRIAGEDESK_TEST_NO_SKIPS) {
    return test(note, () => Promise.reject(new Error(`${note}, and CI may skip nothing`)));
  }
  process.stderr.write(`Skipped: ${note}\n`);
  test.skip(note, () => undefined);
}
