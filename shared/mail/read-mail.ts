import { simpleParser } from "mailparser";
import type { Mail, ReadOptions } from "./mail.ts";

export async function readMail(raw: Buffer, options: ReadOptions = {}): Promise<Mail> {
  const parsed = await simpleParser(raw, { skipTextToHtml: true, skipImageLinks: true });
  const from = parsed.from?.value[0];
  const text = (parsed.text ?? "").replaceAll("\0", "").trim();
  const customer = (parsed.replyTo?.value[0] ?? from)?.address?.toLowerCase() || null;
  return {
    messageId: parsed.messageId ?? null,
    references: [...new Set([parsed.references ?? [], parsed.inReplyTo ?? []].flat())],
    from: from?.address ?? null,
    recipients: [parsed.to ?? [], parsed.cc ?? []]
      .flat()
      .flatMap((list) => list.value.map((one) => one.address?.toLowerCase() ?? "")),
    customer,
    customerName: from?.name || null,
    customerSource: parsed.replyTo ? "reply_to" : "from",
    authenticated: false,
    subject: parsed.subject ?? "",
    date: parsed.date ?? options.receivedAt ?? new Date(),
    text,
    fullText: text,
    html: parsed.html || null,
    kind: "human",
    kindReason: null,
    ownMail: parsed.headers.has("x-triagedesk"),
    report: null,
    attachments: [],
    problems: customer ? [] : ["The message has no usable sender address."],
  };
}
