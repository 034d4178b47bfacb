import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { loadSecretKey } from "../shared/secrets.ts";
import { dataOption, environmentFor, type Flags } from "./flags.ts";
import { say } from "./terminal.ts";
import { requireInstallation, withStorage } from "./with-storage.ts";
import { writeOutput } from "./write-output.ts";

export function addBackupCommand(program: Command): void {
  program
    .command("backup")
    .description("Write the whole installation to one file")
    .argument("<file>", "a new file, or - for standard output")
    .addOption(dataOption())
    .action(async (file: string, flags: Flags) => {
      const { writeBackup } = await import("../shared/backup/write-backup.ts");
      const env = await environmentFor(flags);
      requireInstallation(env);
      // A key in the data folder is lost with the data. One in the environment is kept apart on purpose.
      const inFolder = !env.secretKey && existsSync(join(env.dataDir, "secret.key"));
      const key = inFolder ? loadSecretKey(env) : undefined;
      await writeOutput(file, (output) => withStorage(env, (db) => writeBackup(db, output, key)));
      if (file === "-") return;
      say(
        key
          ? `Wrote ${file}. It holds all mail, and secret.key, which opens the stored passwords. Keep it private.`
          : `Wrote ${file}. It holds all mail, but not TRIAGEDESK_SECRET_KEY, which restoring it needs.`,
      );
    });
}
