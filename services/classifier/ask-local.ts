import type { Inquiry } from "../../shared/pipeline/inquiry.ts";
import { OUT_OF_SCOPE } from "./local/example.ts";
import type { LocalClassifier, Prediction } from "./local/train-classifier.ts";
import { leavesWork } from "./sentences.ts";
import { saysSomething, stripCourtesies, tellingSubject } from "./strip-courtesies.ts";

/** From here a reading is more likely right than wrong, and counts against another. */
const LIKELY = 0.5;

export type Conversation = Pick<Inquiry, "subject" | "text" | "latestText" | "history" | "askedForOrder">;

export interface Reading {
  subject: string;
  sentences: string[];
}

/** The newest message apart from those before it, since each has its own greeting and signature. */
export function splitLatest({ text, latestText }: Conversation): [earlier: string, latest: string] {
  return text.endsWith(latestText)
    ? [text.slice(0, text.length - latestText.length).trim(), latestText]
    : ["", text];
}

/** What the classifiers read of a conversation. */
export function readConversation(conversation: Conversation): Reading {
  const { subject, history, askedForOrder } = conversation;
  const [earlier, latest] = splitLatest(conversation);
  // "Sure, it's 1001" answers our question and says nothing of the category.
  const answers = askedForOrder && earlier !== "";
  return {
    // In a later turn the subject still names the first request, unless that request is the one in hand.
    subject: history.length === 0 || askedForOrder ? tellingSubject(subject) : "",
    sentences: [
      ...stripCourtesies(earlier),
      ...stripCourtesies(latest).filter((sentence) => !answers || leavesWork(sentence)),
    ],
  };
}

/** What a person's judgement is stored under. It holds the subject only when that was read. */
export function exampleTextOf(conversation: Conversation): string {
  return [readConversation(conversation).subject, conversation.text].filter(Boolean).join("\n");
}

/** The body is read with and without its subject, so that a subject can add evidence and never drown it. */
export async function askLocal(local: LocalClassifier, { subject, sentences }: Reading): Promise<Prediction> {
  // A bare "Order 1001" resembles many requests and makes none.
  const body = sentences.some(saysSomething) ? sentences.join(" ") : "";
  const texts = !subject ? [body] : body ? [body, `${subject}\n${body}`] : [subject];
  const [best, rival] = (await local.predict(texts)).toSorted((a, b) => weight(b) - weight(a));
  const contested = rival && rival.label !== best!.label && weight(rival) >= LIKELY;
  return contested ? { ...best!, confidence: best!.confidence * (1 - rival.confidence) } : best!;
}

/** "See the subject" is surely `other`, which says nothing against the subject. */
function weight({ label, confidence }: Prediction): number {
  return label === OUT_OF_SCOPE ? Math.min(confidence, LIKELY - 0.01) : confidence;
}
