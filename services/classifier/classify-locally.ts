import type { Classification, Reason, Signals, Urgency } from "../../shared/pipeline/decision.ts";
import { detectLanguage } from "../../shared/text/detect-language.ts";
import { askLocal, type Conversation, type Reading, splitLatest } from "./ask-local.ts";
import type { LocalClassifier } from "./local/train-classifier.ts";
import { findAside } from "./signals/find-aside.ts";
import { MAX_SIGNAL_CHARS, readSignals } from "./signals/read-signals.ts";
import { hasSeveralRequests } from "./signals/several-requests.ts";
import { HARM, URGENT } from "./signals/warning-signs.ts";
import { summarise } from "./summarise.ts";

const NOTHING_WAITS = ["thanks", "spam", "feature_request"];
const TOO_LONG = { code: "too_long", text: "The message is too long to be checked in full." };
const HARMED = { code: "harm", text: "The message speaks of an injury, a danger or a death." };

export async function classifyLocally(
  conversation: Conversation,
  reading: Reading,
  local: LocalClassifier,
): Promise<Classification> {
  const { label: category, confidence, runnersUp } = await askLocal(local, reading);
  const signals = {
    ...readSignals(reading.subject, ...splitLatest(conversation)),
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
    concerns: concernsAbout(conversation, reading, category),
  };
}

export function concernsAbout(
  { subject, text }: Conversation,
  { sentences }: Reading,
  category: string,
): Reason[] {
  if (text.length > MAX_SIGNAL_CHARS) return [TOO_LONG];
  return HARM.test(`${subject}\n${text}`) ? [HARMED] : findAside(sentences, category);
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
  const words = `${subject}\n${text.slice(0, MAX_SIGNAL_CHARS)}`;
  if (signals.legalThreat || signals.chargeback || signals.angry || HARM.test(words)) return "high";
  if (NOTHING_WAITS.includes(category) && !signals.severalRequests) return "low";
  return URGENT.test(words) ? "high" : "normal";
}
