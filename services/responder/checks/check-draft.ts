import type { Draft, Finding, Reason } from "../../../shared/pipeline/decision.ts";
import { TEMPLATE_LANGUAGES } from "../../../shared/templates/default-templates.ts";
import { detectLanguage } from "../../../shared/text/detect-language.ts";
import type { Body } from "../body.ts";
import { factsOf } from "../facts.ts";
import { sentencesOf } from "../sentences.ts";
import { CLAIM_WORDS, findClaims, type Claim } from "./find-claims.ts";
import { findFigures } from "./find-figures.ts";

const MAX_QUOTED_CHARS = 80;
const MAX_REASONS = 5;
const UNFINISHED =
  /\{\{?[a-z_ ]{2,30}\}\}?|\[(?:[A-Za-z]+ ){0,3}(?:name|number|date|link|address|secret)\]|<\/?[a-z_]{1,30}>|&lt;/gi;

type Doubt = Draft["doubts"][number];

export interface Checked {
  doubts: Doubt[];
  concerns: Reason[];
}

/** `own` is the team's wording, whose figures and links need no other source. Positions are in `body.text`. */
export function checkDraft(body: Body, finding: Finding, own: string[]): Checked {
  const doubts = [
    ...unprovenFigures(body, finding, own),
    ...unprovenClaims(body, finding),
    ...(body.writtenBy === "model" ? unfinished(body.text) : []),
  ].sort((one, other) => one.start - other.start);
  const concerns = doubts.slice(0, MAX_REASONS).map(({ start, end, reason }) => ({
    code: "unverified",
    text: `"${body.text.slice(start, Math.min(end, start + MAX_QUOTED_CHARS)).toWellFormed()}": ${reason}`,
  }));
  return { doubts, concerns: [...concerns, ...omissions(body, finding), ...wrongLanguage(body)] };
}

function unprovenFigures({ text, cited, language }: Body, finding: Finding, own: string[]): Doubt[] {
  const passages = cited.flatMap((passage) => [
    passage.title,
    ...passage.headings,
    passage.text,
    passage.url ?? "",
  ]);
  const facts = TEMPLATE_LANGUAGES.filter((locale) => locale === "en" || locale.startsWith(language)).map(
    (locale) => factsOf(finding, locale),
  );
  const proven = new Set(
    [...new Set([...valuesOf(facts), ...passages, ...own])]
      .flatMap(findFigures)
      .flatMap(({ key, implies }) => [key, ...implies]),
  );
  return findFigures(text)
    .filter(({ key }) => !proven.has(key))
    .map(({ start, end, kind }) => ({
      start,
      end,
      reason: `No tool result or cited passage has this ${kind}.`,
    }));
}

function valuesOf(value: unknown): string[] {
  if (typeof value === "string" || typeof value === "number") return [String(value)];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(valuesOf) : [];
}

export function unprovenClaims({ text, cited, writtenBy }: Body, finding: Finding): Doubt[] {
  const passages = cited.flatMap((passage) => [passage.headings.join(" > "), passage.text]).join("\n");
  const quoted = new Set(sentencesOf(passages).map((sentence) => sentence.text.trim()));
  // An article lets a reply explain a policy, but never say that it was applied.
  const explained = findClaims(`${cited.map(({ title }) => title).join("\n")}\n${passages}`).flatMap(
    ({ claim }): Claim[] =>
      claim === "refund" || claim === "refunded" ? ["refund"] : claim === "compensation" ? [claim] : [],
  );
  const allowed = new Set([...recordedClaims(finding, writtenBy), ...explained]);
  // A model could lift "We will refund you" from the conditions round it.
  const isQuoted = (sentence: string, claim: Claim): boolean =>
    quoted.has(sentence.trim()) && !(writtenBy === "model" && claim === "refunded");
  // Naming the article "Getting a refund" promises none.
  const title = writtenBy === "article" ? cited[0]?.title : undefined;
  const untitled = title ? text.replace(title, "#".repeat(title.length)) : text;
  const unproven = findClaims(untitled).filter(
    ({ text: sentence, claim }) => !allowed.has(claim) && !isQuoted(sentence, claim),
  );
  return unproven
    .filter(({ start }, place) => start !== unproven[place - 1]?.start)
    .map(({ start, end, claim }) => ({
      start,
      end,
      reason: `This ${CLAIM_WORDS[claim]}, and no record shows it.`,
    }));
}

function recordedClaims(finding: Finding, writtenBy: Body["writtenBy"]): Claim[] {
  // What the team promises in its own templates is its own to keep.
  const claims: Claim[] = writtenBy === "model" ? [] : ["promise", "arrival", "compensation", "refund"];
  switch (finding.kind) {
    case "order": {
      const byStatus = {
        paid: ["unshipped"],
        shipped: ["shipped"],
        delivered: ["shipped", "delivered"],
        cancelled: ["cancelled"],
      } as const;
      return [...claims, ...byStatus[finding.order.status]];
    }
    case "action": {
      const { tool, status } = finding.action;
      if (tool === "refund" && status === "succeeded") return [...claims, "refunded", "paid_back", "done"];
      if (tool === "refund" && status === "pending") return [...claims, "refunded"];
      if (status !== "succeeded") return [...claims, "passed_on"];
      return [...claims, "done", ...(tool === "cancel_subscription" ? (["cancelled"] as const) : [])];
    }
    case "acknowledge":
    case "hand_over":
      return [...claims, "passed_on"];
    default:
      return claims;
  }
}

function unfinished(text: string): Doubt[] {
  return Array.from(text.matchAll(UNFINISHED), ({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
    reason: "This looks like a placeholder or markup.",
  }));
}

function omissions({ text }: Body, finding: Finding): Reason[] {
  if (finding.kind !== "order" || finding.order.status !== "shipped") return [];
  const number = finding.order.tracking?.number;
  return number && !text.includes(number)
    ? [{ code: "incomplete", text: "The draft leaves out the tracking number." }]
    : [];
}

function wrongLanguage({ text, language, writtenBy }: Body): Reason[] {
  // A template's language is known, and a passage's was found when it was indexed.
  if (writtenBy !== "model") return [];
  const found = detectLanguage(text);
  return found === language
    ? []
    : [{ code: "language", text: `The draft reads as ${found}, and the customer writes in ${language}.` }];
}
