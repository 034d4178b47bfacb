import type { Command } from "commander";
import { dataOption, withRuntime, type Flags } from "./flags.ts";
import { say } from "./terminal.ts";
import { requireInstallation } from "./with-storage.ts";

export function addResetPasswordCommand(program: Command): void {
  program
    .command("reset-password")
    .description("Give a user a new password, and print it")
    .argument("<email>", "the user's address")
    .addOption(dataOption())
    .action(async (email: string, flags: Flags) => {
      await requireInstallation(flags);
      const { resetPassword } = await import("../services/console/access/reset-password.ts");
      const password = await withRuntime(flags, ({ db }) => resetPassword(db, email));
      say(`The new password of ${email} is ${password}`);
    });
}
