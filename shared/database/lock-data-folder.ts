import { createHash } from "node:crypto";
import { once } from "node:events";
import { realpathSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf, TriagedeskError } from "../errors.ts";

// The shortest limit on a socket's path, which is macOS's.
const MAX_SOCKET_PATH_BYTES = 103;

/**
 * Two processes on one PGlite folder silently lose commits. The lock is a listening socket, because the
 * kernel answers for a holder that is busy and stops answering the moment it is killed.
 */
export async function lockDataFolder(folder: string): Promise<() => Promise<void>> {
  const path = socketPath(realpathSync(folder));
  const inUse = new TriagedeskError(
    "data_in_use",
    `Another Triagedesk process is using ${folder}. Stop it, or choose another folder with --data.`,
  );
  if (await answers(path)) throw inUse;
  if (process.platform !== "win32") rmSync(path, { force: true });
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(path), "listening").catch((error: unknown) => {
    throw codeOf(error) === "EADDRINUSE" ? inUse : error;
  });
  return async () => {
    await once(server.close(), "close");
  };
}

function socketPath(folder: string): string {
  const name = `triagedesk-${createHash("sha256").update(folder).digest("hex").slice(0, 16)}`;
  if (process.platform === "win32") return `\\\\.\\pipe\\${name}`;
  const inside = join(folder, "lock");
  return Buffer.byteLength(inside) <= MAX_SOCKET_PATH_BYTES ? inside : join(tmpdir(), name);
}

function answers(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => resolve(Boolean(socket.destroy()))).on("error", () => resolve(false));
  });
}
