import { mkdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "../errors.ts";

/** Short, since a command that has no network waits this long before it starts without the encoder. */
const FIRST_ANSWER_MS = 5000;
const STALL_MS = 60_000;

export type DownloadProgress = (doneBytes: number, totalBytes: number) => void;

/** Fetches one file of a model into `folder`. It gives false when the hub does not serve that file. */
export type Download = (file: string, onProgress?: DownloadProgress) => Promise<boolean>;

export function downloadFrom(hubUrl: string, name: string, folder: string): Download {
  const { host } = new URL(hubUrl);
  let answered = false;

  return async (file, onProgress) => {
    const controller = new AbortController();
    const giveUp = (): void => controller.abort(new Error("it did not answer in time"));
    const timer = setTimeout(giveUp, answered ? STALL_MS : FIRST_ANSWER_MS);
    try {
      const response = await fetch(`${hubUrl.replace(/\/$/, "")}/${name}/resolve/main/${file}`, {
        signal: controller.signal,
      });
      answered = true;
      // The hub answers 401 for a name that does not exist, so as not to reveal private models.
      if ([401, 403, 404].includes(response.status)) return false;
      if (!response.ok || !response.body) throw new Error(`it answered ${response.status}`);

      const total = Number(response.headers.get("content-length"));
      const watched = async function* (chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
        let done = 0;
        for await (const chunk of chunks) {
          timer.refresh();
          done += chunk.length;
          if (done <= total) onProgress?.(done, total);
          yield chunk;
        }
      };
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      // Not a write stream: that may create its file after the failure, while the caller removes the folder.
      await writeFile(join(folder, file), watched(response.body));
      return true;
    } catch (cause) {
      const reason = messageOf(cause instanceof TypeError ? (cause.cause ?? cause) : cause);
      throw new Error(`it could not be fetched from ${host} (${reason})`, { cause });
    } finally {
      clearTimeout(timer);
    }
  };
}
