import { createWriteStream, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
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
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      await pipeline(
        response.body,
        async function* (chunks: AsyncIterable<Uint8Array>) {
          let done = 0;
          for await (const chunk of chunks) {
            timer.refresh();
            done += chunk.length;
            if (done <= total) onProgress?.(done, total);
            yield chunk;
          }
        },
        createWriteStream(join(folder, file)),
      );
      return true;
    } catch (cause) {
      const reason = messageOf(cause instanceof TypeError ? (cause.cause ?? cause) : cause);
      throw new Error(`it could not be fetched from ${host} (${reason})`, { cause });
    } finally {
      clearTimeout(timer);
    }
  };
}
