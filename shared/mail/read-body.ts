import libmime from "libmime";
import { MAX_BODY_CHARACTERS, MAX_BODY_LINES, MAX_HTML_DEPTH, MAX_HTML_ELEMENTS } from "./limits.ts";
import { oneLine } from "./mail-headers.ts";
import type { Part } from "./parse-mime.ts";
import { renderHtml } from "./render-html.ts";
import { stripQuotes, type NewWords, type Purpose } from "./strip-quotes.ts";

export interface Body {
  text: string;
  html: string | null;
  /** `text` is the sender's own plain version, not our rendering of `html`. */
  isPlain: boolean;
  problems: string[];
}

const HTML_PLACEHOLDER =
  /\bhtml\b.{0,60}\b(?:client|viewer|reader|capable|compatible|version|format)|(?:view|support|display|enable).{0,60}\bhtml\b/is;
const EMBEDDED_IMAGE = /(?<=["'(])data:image\/[\w+.-]{1,30};base64,[\w+/=\r\n]+/g;
const PREVIEW_CHARACTERS = 10_000;
const TOO_COMPLEX = `The HTML has more than ${MAX_HTML_ELEMENTS} elements or is nested more than ${MAX_HTML_DEPTH} deep, so it was not read.`;
const TOO_LONG = `The text is longer than ${MAX_BODY_CHARACTERS / 1e6} million characters or ${MAX_BODY_LINES} lines, so it was not read in full.`;

export function bodyCharset(part: Part | null): string | undefined {
  return part ? (part.charset ?? part.children.map(bodyCharset).find(Boolean)) : undefined;
}

export function readBody(root: Part | null): Body {
  if (!root) return { text: "", html: null, isPlain: true, problems: [] };
  const problems = new Set<string>();
  const rich = chooseParts(root, "text/html");
  const plain = chooseParts(root, "text/plain");
  const parts = isPlaceholder(plain, rich) ? rich : plain;
  const texts = parts.map((part) => textOf(part, problems));
  const text = texts.join("\n").replaceAll("\0", "").trim();

  const unknown = parts.find(({ charset }) => charset && !isKnownCharset(charset))?.charset;
  if (unknown) problems.add(`The text is in an unknown character set (${oneLine(unknown).slice(0, 40)}).`);
  else if (isDamaged(text)) problems.add("Some characters of the text could not be decoded.");
  if (hasEmptyMultipart(root))
    problems.add("The message's structure is damaged, so part of it was not read.");
  const tooLong =
    text.length > MAX_BODY_CHARACTERS || text.split("\n", MAX_BODY_LINES + 1).length > MAX_BODY_LINES;
  if (tooLong) problems.add(TOO_LONG);

  const allHtml = rich.length > 0 && rich.every(isHtml);
  return {
    text: tooLong ? text.slice(0, PREVIEW_CHARACTERS) : text,
    html: allHtml
      ? rich
          .map((part) => part.textContent)
          .join("\n")
          .replaceAll("\0", "")
      : null,
    isPlain: !parts.some(isHtml),
    problems: [...problems],
  };
}

/** Some clients mark quotations only in the HTML version, which then shows where an answer resumes. */
export function readNewWords(body: Body, purpose: Purpose, author: string | null): NewWords {
  const fromText = stripQuotes(body.text, purpose, author);
  if (purpose !== "reply" || !body.isPlain || body.problems.length > 0) return fromText;
  if (!body.html?.includes("<blockquote") || /^>/m.test(body.text)) return fromText;
  const rendered = readBody({ contentType: "text/html", textContent: body.html, children: [] });
  const fromHtml = stripQuotes(rendered.problems.length > 0 ? "" : rendered.text, purpose, author);
  return fromHtml.text.length > fromText.text.length ? fromHtml : fromText;
}

/** A replacement character, or an escape sequence of ISO-2022 that nothing decoded. */
export function isDamaged(text: string): boolean {
  return text.includes("\ufffd") || text.includes("\x1b$");
}

function isKnownCharset(charset: string): boolean {
  return /^utf-?8$/i.test(charset) || libmime.createDecodeStream(charset).supported;
}

function isHtml(part: Part): boolean {
  return part.contentType === "text/html";
}

/** The parts that make up the body, taking one side of each multipart/alternative. */
function chooseParts(part: Part, preferred: string): Part[] {
  if (part.textContent !== undefined) return part.textContent.trim() ? [part] : [];
  const choices = part.children.map((child) => chooseParts(child, preferred));
  if (part.contentType !== "multipart/alternative") return choices.flat();
  const wanted = choices.find((parts) => parts.some(({ contentType }) => contentType === preferred));
  return wanted ?? choices.find((parts) => parts.length > 0) ?? [];
}

/** "Please use an HTML-capable client", in place of a text version. */
function isPlaceholder(plain: Part[], rich: Part[]): boolean {
  const text = plain.length === 1 ? (plain[0]?.textContent ?? "") : "";
  return text.length < 300 && rich.some(isHtml) && HTML_PLACEHOLDER.test(text);
}

function hasEmptyMultipart(part: Part): boolean {
  if (part.children.length > 0) return part.children.some(hasEmptyMultipart);
  return part.contentType !== false && part.contentType.startsWith("multipart/");
}

function textOf(part: Part, problems: Set<string>): string {
  const content = part.textContent ?? "";
  if (!isHtml(part)) return content;
  const markup = content.replace(EMBEDDED_IMAGE, "");
  if (markup.length > MAX_BODY_CHARACTERS) {
    problems.add(TOO_LONG);
    return "";
  }
  const text = renderHtml(markup);
  if (text === null) problems.add(TOO_COMPLEX);
  return text ?? "";
}
