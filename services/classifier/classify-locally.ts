import type { Classification, Signals, Urgency } from "../../shared/pipeline/decision.ts";
import { detectLanguage } from "../../shared/text/detect-language.ts";
import { askLocal, type Conversation, type Reading } from "./ask-local.ts";
import type { LocalClassifier } from "./local/train-classifier.ts";
import { MAX_SIGNAL_CHARS, readSignals } from "./signals/read-signals.ts";
import { hasSeveralRequests } from "./signals/several-requests.ts";
import { URGENT } from "./signals/warning-signs.ts";
import { summarise } from "./summarise.ts";

const NOTHING_WAITS = ["thanks", "spam", "feature_request"];
const TOO_LONG = { code: "too_long", text: "The message is too long to be checked in full." };

export async function classifyLocally(
  conversation: Conversation,
  reading: Reading,
  local: LocalClassifier,
): Promise<Classification> {
  const { label: category, confidence, runnersUp } = await askLocal(local, reading);
  const signals = {
    ...readSignals(reading.subject, conversation.text),
    severalRequests: await hasSeveralRequests(local, reading.sentences, category),
  };
  return {
    category,
    confidence,
    runnersUp: runnersUp.map((guess) => ({ category: guess.label, confidence: guess.confidence })),
    language: languageOf(conversation),
    urgency: urgencyOf(conversation, category, signals),
    summary: summarise(reading),
    signals,
    source: "local",
    modelVersion: `local:${local.version}`,
    concerns: conversation.text.length > MAX_SIGNAL_CHARS ? [TOO_LONG] : [],
  };
}

/** The customer's latest language. "OK, 1001" is too little to leave the conversation's language for. */
function languageOf({ latestText, text, subject, history }: Conversation): string {
  const tellsLanguage = /(?:\p{L}{2,}\P{L}+){2}\p{L}|[\p{sc=Han}\p{sc=Hiragana}]/u.test(
    latestText.slice(0, 2000),
  );
  const earlier = history.filter(({ author }) => author === "customer").map((message) => message.text);
  const candidates = [tellsLanguage ? latestText : "", earlier.at(-1) ?? "", text, `${subject}\n${text}`];
  return candidates.map(detectLanguage).find((language) => language !== "und") ?? "und";
}

function urgencyOf({ subject, text }: Conversation, category: string, signals: Signals): Urgency {
  if (signals.legalThreat || signals.chargeback || signals.angry) return "high";
  if (NOTHING_WAITS.includes(category) && !signals.severalRequests) return "low";
  return URGENT.test(`${subject}\n${text.slice(0, MAX_SIGNAL_CHARS)}`) ? "high" : "normal";
}
