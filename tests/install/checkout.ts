import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));

/** What the package is built from. */
const SOURCES =
  "LICENSE README.md .gitignore package.json package-lock.json tsconfig.json cli demo docs scripts services shared";

export function copyFromCheckout(folder: string, names = SOURCES.split(" ")) {
  for (const name of names) cpSync(join(CHECKOUT, name), join(folder, name), { recursive: true });
}

/** Runs as in a user's shell, without what the enclosing `npm run` says of this checkout. */
export async function run(
  cwd: string,
  program: string,
  args: string[],
  variables: Record<string, string> = {},
) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(NODE_ENV|npm_(package|lifecycle)_.*|npm_config_(local_prefix|allow_scripts))$/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), ONNXRUNTIME_NODE_INSTALL: "skip", ...variables };
  return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}

export const QUICKLY = ["--prefer-offline", "--no-audit", "--no-fund"];
