import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";

/** Runs the module `name` (no extension) that lies beside the module `parent`, built or from source. */
export function startWorker(name: string, parent: string, workerData: unknown): Worker {
  // Flags such as --input-type are refused in a worker, so none is inherited.
  const options = { workerData, execArgv: [] };
  if (!parent.endsWith(".ts")) return new Worker(new URL(`${name}.js`, parent), options);

  // Node 20 does not pass a loader on to workers, so the worker registers its own.
  const loader = pathToFileURL(
    createRequire(parent)
      .resolve("tsx/esm/api")
      .replace(/\.cjs$/, ".mjs"),
  );
  const entry = new URL(`${name}.ts`, parent);
  const source = `import(${JSON.stringify(loader)}).then((tsx) => (tsx.register(), import(${JSON.stringify(entry)})))`;
  return new Worker(source, { ...options, eval: true });
}
