import type { Command } from "commander";

export function addEvalCommand(program: Command): void {
  program.command("eval").description("Score the classifier on labelled messages");
}
