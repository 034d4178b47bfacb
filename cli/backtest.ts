import { InvalidArgumentError, Option, type Command } from "commander";
import { configOption, dataOption, withRuntime, type Flags } from "./flags.ts";
import { requireInstallation } from "./with-storage.ts";

export interface BacktestFlags extends Flags {
  json?: boolean;
  mbox?: string[];
  mailbox?: string;
  days?: number;
  report?: string;
  resume?: boolean;
  local?: boolean;
  estimate?: boolean;
  yes?: boolean;
}

export function addBacktestCommand(program: Command): void {
  program
    .command("backtest")
    .description("Replay past mail with nothing sent, refunded or changed")
    .addOption(configOption())
    .addOption(dataOption())
    .option("--json", "print the report as one JSON object")
    .option("--mbox <files...>", "read these exports, Sent included, in place of the mailbox")
    .option("--mailbox <address>", "the support address (default: the first in the settings)", (text) =>
      text.trim().toLowerCase(),
    )
    .option("--days <number>", "how far back to read (default: 90, or all of an export)", parseDays)
    .option("--report <file>", "also write the report as one HTML file")
    .addOption(
      new Option("--resume", "carry on with the last unfinished backtest").conflicts([
        "estimate",
        "mbox",
        "mailbox",
        "days",
      ]),
    )
    .option("--local", "use no language model")
    .option("--estimate", "stop once the language model's cost is estimated")
    .option("--yes", "accept that cost without being asked")
    .action(async (flags: BacktestFlags) => {
      if (flags.resume) await requireInstallation(flags);
      const { followBacktest } = await import("./follow-backtest.ts");
      await withRuntime(flags, (runtime) => followBacktest(runtime, flags));
    });

  program
    .command("replay")
    .description("Show what a change of settings or model would do to the labelled mail")
    .argument("[file]", "a settings file with the proposed categories, classifier, model or threshold")
    .addOption(dataOption())
    .option("--model <name>", "try another language model of the same provider")
    .option("--use-model", "also call the configured language model")
    .option("--json", "print one JSON object")
    .action(async (file: string | undefined, flags: Flags) => {
      await requireInstallation(flags);
      const { showReplay } = await import("./show-replay.ts");
      await withRuntime(flags, (runtime) => showReplay(runtime, file, flags));
    });
}

function parseDays(text: string): number {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > 3650)
    throw new InvalidArgumentError("Give a number from 1 to 3650.");
  return Number(text);
}
