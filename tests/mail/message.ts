import type { Mail, ReadOptions } from "../../shared/mail/mail.ts";
import { readMail } from "../../shared/mail/read-mail.ts";

export type Headers = Record<string, string | string[] | null>;

/** Raw bytes with exactly these headers, however wrong. Null leaves a usual header out. */
export function message(headers: Headers, body: string | Buffer = "Where is my lamp?"): Buffer {
  const all: Headers = {
    From: "Ann Lee <ann@example.com>",
    To: "support@acme.test",
    Subject: "My lamp",
    "Content-Type": "text/plain; charset=utf-8",
    ...headers,
  };
  const lines = Object.entries(all).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => `${name}: ${value}\r\n`),
  );
  return Buffer.concat([Buffer.from(`${lines.join("")}\r\n`), Buffer.from(body)]);
}

export function read(headers: Headers, body?: string | Buffer, options?: ReadOptions): Promise<Mail> {
  return readMail(message(headers, body), options);
}

/** Each part is its content type, with any further header lines, and its body. */
export function readParts(
  headers: Headers,
  type: string,
  parts: [string, string][],
  options?: ReadOptions,
): Promise<Mail> {
  const body = parts
    .map(([head, content]) => `--edge\r\nContent-Type: ${head}\r\n\r\n${content}\r\n`)
    .join("");
  return read(
    { ...headers, "Content-Type": `multipart/${type}; boundary=edge` },
    `${body}--edge--\r\n`,
    options,
  );
}
