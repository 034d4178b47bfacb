import { redact } from "../../shared/model/redact.ts";
import type { Reading } from "./ask-local.ts";
import { isRequest, leavesWork } from "./sentences.ts";

const MAX_SUMMARY_CHARS = 200;
const MAX_SENTENCES = 2;

/** The customer's own most telling sentences: requests first, then what went wrong. */
export function summarise({ subject, sentences }: Reading): string {
  const worth = (sentence: string): number => Number(isRequest(sentence)) + Number(leavesWork(sentence));
  const chosen = new Set(sentences.toSorted((a, b) => worth(b) - worth(a)).slice(0, MAX_SENTENCES));
  return asSummary(
    [...new Set(sentences)].filter((sentence) => chosen.has(sentence)).join(" ") ||
      subject ||
      "The message has no text.",
  );
}

/** One short line with no card number or password, since summaries also go to webhooks and Slack. */
export function asSummary(text: string): string {
  const line = redact(text).replace(/\s+/g, " ").trim();
  return line.length > MAX_SUMMARY_CHARS ? `${line.slice(0, MAX_SUMMARY_CHARS - 1).toWellFormed()}…` : line;
}
