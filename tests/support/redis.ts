import { spawn, type ChildProcess } from "node:child_process";
import { endProcess, findProgram, freePort, untilListening } from "./programs.ts";

/** A real Redis that keeps nothing. Needs `redis-server`. */
export async function startRedis() {
  const port = await freePort();
  let child: ChildProcess;

  async function start() {
    child = spawn(
      findProgram("redis-server")!,
      ["--port", String(port), "--bind", "127.0.0.1", "--save", ""],
      { stdio: "ignore" },
    );
    await untilListening(port);
  }

  await start();
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    /** Kills it and starts an empty one. */
    async wipe() {
      await endProcess(child, "SIGKILL");
      await start();
    },
    stop: () => endProcess(child, "SIGKILL"),
  };
}
