import type { LanguageModel, ModelFailure } from "../../shared/model/language-model.ts";
import type { Classification, Finding, Reason } from "../../shared/pipeline/decision.ts";
import type { Inquiry } from "../../shared/pipeline/inquiry.ts";
import type { Trace } from "../../shared/pipeline/trace.ts";
import type { Settings } from "../../shared/settings/settings.ts";
import type { Passage } from "./articles/passages.ts";
import type { Body } from "./body.ts";
import { draftInstructions, draftSchema } from "./draft-prompt.ts";
import { factsOf } from "./facts.ts";
import type { Background } from "./load-background.ts";
import type { Wording } from "./wording.ts";

const MAX_MESSAGE_CHARS = 6000;
const MAX_EARLIER_CHARS = 800;
const MAX_REPLY_CHARS = 4000;
const MAX_REPLY_TOKENS = 1200;

export interface Brief {
  inquiry: Inquiry;
  classification: Classification;
  finding: Finding;
  settings: Settings;
  wording: Wording;
  passages: Passage[];
  /** What the templates would say. */
  recorded: Body | null;
  background: Background | undefined;
}

const boundedSchema = draftSchema.refine(
  ({ reply }) => /\p{L}/u.test(reply) && reply.length <= MAX_REPLY_CHARS,
  { path: ["reply"] },
);

export async function draftWithModel(
  model: LanguageModel,
  brief: Brief,
  trace: Trace,
): Promise<{ ok: true; body: Body } | ModelFailure> {
  const { inquiry, classification, finding, settings, wording, passages, recorded, background } = brief;
  const language = classification.language === "und" ? wording.language : classification.language;
  const foreign = language !== wording.language;
  const result = await model.structured(
    {
      purpose: "draft",
      instructions: draftInstructions(settings.company.name, settings.replies.tone),
      schema: boundedSchema,
      maxOutputTokens: MAX_REPLY_TOKENS,
      data: {
        language,
        facts: factsOf(finding),
        passages: showPassages(passages),
        suggested_reply: recorded?.text,
        notice_to_translate: foreign ? wording.say("reach_a_person") : undefined,
        approved_replies: background?.approvedReplies,
        past_tickets: background?.pastTickets,
        ...showConversation(inquiry),
      },
    },
    trace,
  );
  if (!result.ok) return result;

  const { citations, answered, reply, notice } = result.value;
  const cited = passages.filter((_, place) => citations.includes(place + 1));
  const concerns: Reason[] = [...(recorded?.concerns ?? [])];
  const uncited = finding.kind === "articles" && cited.length === 0;
  if (finding.kind !== "hand_over" && (!answered || uncited)) {
    concerns.push({ code: "not_answered", text: "The records and articles do not answer this." });
  }
  if (new Set(citations).size > cited.length) {
    concerns.push({ code: "bad_citation", text: "The draft cites a passage that does not exist." });
  }
  if (inquiry.text.length > MAX_MESSAGE_CHARS) {
    concerns.push({ code: "too_long", text: "The message is too long for the drafter to have read it all." });
  }
  if (foreign && !notice?.trim()) {
    concerns.push({ code: "no_notice", text: "The draft does not say how to reach a person." });
  }
  const text = visible(reply);
  const sources = new Set(
    cited.map(({ title, url }) => url ?? title).filter((source) => !text.includes(source)),
  );
  const links = [...sources].map((link) => (foreign ? link : wording.say("article_link", { link })));
  return {
    ok: true,
    body: {
      text,
      citations: links.join("\n"),
      language,
      purpose: recorded?.purpose ?? (answered ? "answer" : "acknowledgement"),
      writtenBy: "model",
      cited,
      concerns,
      notice: foreign ? visible(notice ?? "") : undefined,
    },
  };
}

export function showPassages(passages: Passage[]): object[] {
  return passages.map(({ title, headings, text }, place) => ({ id: place + 1, title, headings, text }));
}

export function showConversation({ history, subject, text }: Inquiry): Record<string, unknown> {
  return {
    thread: history.map((earlier) => ({ ...earlier, text: earlier.text.slice(0, MAX_EARLIER_CHARS) })),
    subject: subject.slice(0, MAX_EARLIER_CHARS),
    message: text.slice(0, MAX_MESSAGE_CHARS),
  };
}

/** Invisible characters could hide a word from the checks, or reorder what the customer sees. */
function visible(text: string): string {
  return text.replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, (character) => (character === "\t" ? " " : "")).trim();
}
