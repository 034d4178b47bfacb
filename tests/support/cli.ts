import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import { MODEL_CACHE } from "./data-folder.ts";
import { endProcess, until } from "./programs.ts";

/** `npm test` builds it first. */
export const BUILT_CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Set by vitest.config.ts, and so not in a benchmark. */
const NODE_FLAGS = process.execArgv.filter((flag) => flag === "--liftoff-only");

/** The built command as its own process, with none of the developer's variables. */
export function startCli(args: string[], variables: NodeJS.ProcessEnv = {}, cli = BUILT_CLI) {
  const child = spawn(process.execPath, [...NODE_FLAGS, cli, ...args], {
    env: { PATH: process.env.PATH, TRIAGEDESK_CACHE: MODEL_CACHE, ...variables },
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const ended = once(child, "close").then(([code]) => ({ code: code as number | null, ...output }));
  // A failed test leaves nothing running.
  const kill = () => child.kill("SIGKILL");
  process.setMaxListeners(0).on("exit", kill);
  child.on("exit", () => process.off("exit", kill));

  const printed = (pattern: RegExp) =>
    until(String(pattern), () => {
      const match = pattern.exec(output.stdout + output.stderr);
      if (!match && child.exitCode !== null) throw new Error(`It ended early:\n${output.stderr}`);
      return match;
    });
  return {
    child,
    output,
    ended,
    printed,
    /** Its address, once /readyz gives 200. */
    async ready() {
      const [url] = await printed(/(?<=running at )http:\/\/[\d.:]+/);
      await until("/readyz", async () => (await fetch(`${url}/readyz`)).ok);
      return url;
    },
    stop: (signal?: NodeJS.Signals) => endProcess(child, signal).then(() => ended),
  };
}

export const runCli = (...args: Parameters<typeof startCli>) => startCli(...args).ended;

export function writeConfig(folder: string, settings: object): string {
  const path = join(folder, "triagedesk.yaml");
  writeFileSync(path, stringify(settings));
  return path;
}
