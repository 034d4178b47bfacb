import type { LanguageModel } from "../../shared/model/language-model.ts";
import type { Classification, Draft, Finding, Reason, Routing } from "../../shared/pipeline/decision.ts";
import { gate } from "../../shared/pipeline/gate.ts";
import type { Inquiry } from "../../shared/pipeline/inquiry.ts";
import type { Trace } from "../../shared/pipeline/trace.ts";
import { findCategory, type Settings } from "../../shared/settings/settings.ts";
import { sameAddress } from "../../shared/shop/order.ts";
import type { Found } from "./articles/choose-passage.ts";
import type { Articles } from "./articles/open-articles.ts";
import { templateBody, type Body } from "./body.ts";
import { checkDraft, type Checked } from "./checks/check-draft.ts";
import { reviewDraft } from "./checks/review-draft.ts";
import { draftFromArticle } from "./draft-from-article.ts";
import { draftForAgent, draftFromRecord } from "./draft-from-record.ts";
import { draftWithModel } from "./draft-with-model.ts";
import type { Background } from "./load-background.ts";
import { wordingFor, type Wording } from "./wording.ts";

export interface DraftInput {
  inquiry: Inquiry;
  classification: Classification;
  routing: Routing;
  settings: Settings;
  model: LanguageModel | null;
  articles: Pick<Articles, "search">;
  trace: Trace;
  /** Called only when a language model drafts. */
  background?: () => Promise<Background>;
}

export interface CheckedDraft extends Draft {
  /** Says how to reach a person. It follows the text only when nobody has approved the reply. */
  notice: string;
}

const NOTHING_FOUND: Found = { relevant: [], best: null, strong: false };
const NO_ARTICLE: Reason = { code: "no_article", text: "No article answers this question." };

/** Writes and checks a reply, and changes nothing. Null for mail that needs none. */
export async function draftReply(input: DraftInput): Promise<CheckedDraft | null> {
  const { inquiry, classification, routing, settings, model, trace } = input;
  let { finding } = routing;
  if (finding.kind === "close" || finding.kind === "ignore") {
    const { outcome, autoOutcome } = gate(input);
    if (outcome !== "review" || autoOutcome === "ignore") return null;
    finding = { kind: "hand_over" };
  }
  const wording = wordingFor(settings, inquiry, classification.language);
  if ("order" in finding && finding.order && !sameAddress(finding.order.email, inquiry.customer)) {
    const concern = { code: "not_owner", text: "The order belongs to another address." };
    return frame(
      templateBody(wording.say("holding"), wording.language, "acknowledgement", [concern]),
      wording,
      [],
    );
  }

  const { body, modelFailed } = await write(input, finding, wording);
  const { name, signature = "" } = settings.company;
  const checks = [checkDraft(withNotice(body), finding, [...wording.said, name, signature])];
  const sendable = finding.kind !== "hand_over" && body.concerns.length + checks[0]!.concerns.length === 0;
  if (model && sendable && !modelFailed) {
    checks.push(await reviewDraft(model, { body: withNotice(body), finding, inquiry }, trace));
  }
  return frame(body, wording, checks);
}

async function write(
  input: DraftInput,
  finding: Finding,
  wording: Wording,
): Promise<{ body: Body; modelFailed: boolean }> {
  const { inquiry, classification, settings, model, trace } = input;
  const recorded = draftFromRecord(finding, inquiry, classification, wording);
  const found = await searchArticles(input, finding);
  const plain = (): Body => recorded ?? withoutRecord(input, finding, found, wording);
  // What became of money is never in a model's words. A fixed question or acknowledgement needs none.
  const fixed =
    finding.kind === "action" ||
    (recorded && finding.kind !== "order" && wording.language === classification.language);
  if (!model || fixed) return { body: plain(), modelFailed: false };

  const background = await input.background?.();
  const brief = {
    inquiry,
    classification,
    finding,
    settings,
    wording,
    passages: found.relevant,
    recorded,
    background,
  };
  const written = await draftWithModel(model, brief, trace);
  if (written.ok) return { body: written.body, modelFailed: false };
  const body = plain();
  // An outage says nothing about the message, but a refusal may.
  if (written.kind === "refusal") body.concerns.push({ code: "model_refused", text: written.reason });
  return { body, modelFailed: true };
}

async function searchArticles(
  { inquiry, classification, settings, articles, trace }: DraftInput,
  { kind }: Finding,
): Promise<Found> {
  const { category, language } = classification;
  const mayHelp = category === "other" || findCategory(settings, category)?.tools.includes("search_articles");
  if (kind !== "articles" && !(kind === "hand_over" && mayHelp)) return NOTHING_FOUND;
  const started = performance.now();
  const found = await articles.search(inquiry, language, settings);
  trace.toolCall({
    tool: "search_articles",
    arguments: { language },
    result: {
      passages: found.relevant.map(({ title, headings }) => [title, ...headings].join(" > ")),
      strong: found.strong,
    },
    error: null,
    durationMs: Math.round(performance.now() - started),
  });
  return found;
}

function withoutRecord(
  { inquiry, classification }: DraftInput,
  finding: Finding,
  { best, strong }: Found,
  wording: Wording,
): Body {
  const suggest = best && (strong || classification.category !== "other") && !classification.signals.angry;
  if (suggest) return draftFromArticle(best, strong, inquiry, wording);
  const concerns = finding.kind === "articles" ? [NO_ARTICLE] : [];
  if (finding.kind === "tool_result") {
    concerns.push({
      code: "needs_model",
      text: `Only a language model can put the result of ${finding.tool} into words.`,
    });
  }
  return draftForAgent(classification, wording, concerns);
}

/** A notice that a model has translated is checked like the rest of its words. */
function withNotice(body: Body): Body {
  return body.notice ? { ...body, text: `${body.text}\n\n${body.notice}` } : body;
}

function frame(body: Body, wording: Wording, checks: Checked[]): CheckedDraft {
  const { language, purpose, writtenBy, cited, notice } = body;
  const opening = notice === undefined ? `${wording.greeting}\n\n` : "";
  return {
    text: opening + [body.text, body.citations, wording.signature].filter(Boolean).join("\n\n"),
    notice: notice ?? wording.say("reach_a_person"),
    language,
    purpose,
    writtenBy,
    sources: cited.map(({ title, url, text }) => ({ title, url, passage: text })),
    doubts: checks
      .flatMap(({ doubts }) => doubts)
      .filter(({ end }) => end <= body.text.length)
      .map(({ start, end, reason }) => ({
        start: start + opening.length,
        end: end + opening.length,
        reason,
      })),
    concerns: [...body.concerns, ...checks.flatMap(({ concerns }) => concerns)],
  };
}
