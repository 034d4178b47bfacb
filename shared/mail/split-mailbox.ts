import { MAX_MESSAGE_BYTES } from "./limits.ts";

/** Enough to see a separator line and the start of the header after it. */
const LOOKAHEAD_BYTES = 1200;
// A body line that merely starts with "From " has no timestamp, or no header below it.
// Thunderbird writes "From - <date>" or, since version 115, a bare "From ".
const SEPARATOR =
  /^From (?:-? ?|\S+@\S+ ?|MAILER-DAEMON ?|[^\n]{0,300}?(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? [^\n]{4,16}\d:\d\d[^\n]{0,60}?)\r?\n(?=>?From |[!-9;-~]{1,200}:)/;
const FIRST_SEPARATOR = /^From (?![ \t]*:)[^\n]*\n/;
const PREAMBLE = /^(?:\xef\xbb\xbf)?[\r\n]*/;
const OTHER_FORMATS: [string[], string][] = [
  [["\xd0\xcf\x11\xe0"], "it is an Outlook .msg or Office file; save the message as .eml"],
  [["!BDN"], "it is an Outlook .pst file; export it as mbox"],
  [["PK\x03\x04", "\x1f\x8b"], "it is a compressed archive; unpack it first"],
  [["\xff\xfe", "\xfe\xff"], "it was saved as UTF-16 text; export the message again as .eml"],
];

/** Splits an mbox into its messages. Anything that does not start like one is a single message. */
export async function* splitMailbox(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const message = new BoundedMessage();
  let format: "mbox" | "eml" | undefined;
  let returnsOnly: boolean | undefined;
  let pending: Buffer = Buffer.alloc(0);

  function* drain(ended: boolean): Generator<Buffer> {
    // Eudora and old Apple Mail end an mbox's lines with a carriage return alone.
    returnsOnly ??= /^From [^\n]*\r[^\n]*$/.test(pending.toString("latin1", 0, LOOKAHEAD_BYTES));
    if (returnsOnly) pending = Buffer.from(pending.toString("latin1").replaceAll("\r", "\n"), "latin1");
    if (!format) {
      const head = pending.toString("latin1", 0, LOOKAHEAD_BYTES);
      const other = OTHER_FORMATS.find(([marks]) => marks.some((mark) => head.startsWith(mark)));
      if (other) throw new Error(other[1]);
      if (pending.length === 0) throw new Error("it is empty");
      const preamble = PREAMBLE.exec(head)?.[0].length ?? 0;
      const separator = FIRST_SEPARATOR.exec(head.slice(preamble))?.[0];
      format = separator ? "mbox" : "eml";
      if (separator) pending = pending.subarray(preamble + separator.length);
    }
    const decidable = ended ? pending.length : Math.max(0, pending.length - LOOKAHEAD_BYTES);
    let start = 0;
    let at = format === "mbox" ? pending.indexOf("\nFrom ") : -1;
    for (; at >= 0 && at < decidable; at = pending.indexOf("\nFrom ", at + 1)) {
      const separator = SEPARATOR.exec(pending.toString("latin1", at + 1, at + LOOKAHEAD_BYTES))?.[0];
      if (!separator) continue;
      message.add(pending.subarray(start, at + 1));
      start = at + 1 + separator.length;
      const raw = message.take();
      if (raw.length > 0) yield unescapeMessage(raw);
    }
    const kept = Math.max(start, decidable);
    message.add(pending.subarray(start, kept));
    pending = pending.subarray(kept);
  }

  for await (const chunk of chunks) {
    pending = Buffer.concat([pending, chunk]);
    if (pending.length > LOOKAHEAD_BYTES) yield* drain(false);
    if (format === "eml" && message.size > MAX_MESSAGE_BYTES) break;
  }
  yield* drain(true);
  yield format === "mbox" ? unescapeMessage(message.take()) : message.take();
}

class BoundedMessage {
  size = 0;
  private pieces: Buffer[] = [];

  add(piece: Buffer): void {
    if (this.size > MAX_MESSAGE_BYTES) return;
    this.pieces.push(piece);
    this.size += piece.length;
  }

  take(): Buffer {
    const raw = Buffer.concat(this.pieces, Math.min(this.size, MAX_MESSAGE_BYTES + 1));
    this.pieces = [];
    this.size = 0;
    return raw;
  }
}

/** Undoes the `>From ` escape, and drops the empty line that the mbox puts after each message. */
function unescapeMessage(raw: Buffer): Buffer {
  if (raw.length > MAX_MESSAGE_BYTES) return raw;
  const padding = /\n(\r?\n)$/.exec(raw.subarray(-3).toString("latin1"))?.[1]?.length ?? 0;
  const message = raw.subarray(0, raw.length - padding);
  if (!message.includes(">From ")) return message;
  return Buffer.from(message.toString("latin1").replace(/\n>(?=>*From )/g, "\n"), "latin1");
}
