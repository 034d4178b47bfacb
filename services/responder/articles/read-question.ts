import type { Inquiry } from "../../../shared/pipeline/inquiry.ts";
import { sentencesOf } from "../sentences.ts";
import { findTroubles } from "./find-troubles.ts";
import { askedTerms } from "./terms.ts";

const MAX_QUESTION_CHARS = 2000;
const ASKS =
  /[?？]|^(?:how|what|where|when|which|why|can|could|do|does|is|are)\b|\b(?:please|wondering|(?:like|want|need) to)\b|[吗嗎呢]|请|請|怎|如何|多少|多久|哪|我想|[すんたう]か|教えて|ください|たいです|たいの/i;
const COURTESY =
  /^(?:(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))\b[^,.!?]{0,30}[,.!]?|(?:many )?thank.{0,30}|(?:best|kind|warm)? ?(?:regards|wishes).{0,20}|.{0,6}お世話に.{0,12}|.{0,8}(?:よろしく|宜しく)お願い.{0,10}|.{0,12}(?:様|と申します。?))$/i;
// The customer has been through the usual answer, so sending it would be no answer.
const TRIED =
  /\b(?:tried|followed|already|still|never (?:arriv|came|come|get|got|receiv)|no luck|(?:not|n['’]t) (?:work|help|arriv|receiv|com))|试过|試過|试了|試了|还是|還是|仍然|依然|没用|沒用|收不到|没收到|沒收到|試しました|試した|ても(?!いい|よ|良|大丈夫|らえ)|届きません|届かな|来ません|うまくいか/i;

export interface Question {
  /** The sentences that ask, or the whole message where they name no subject. */
  asked: string;
  /** The message without its courtesies. */
  whole: string;
  troubles: string[];
  /** Asks nothing, is too long to have been read in full, or says that the usual way has failed. */
  needsPerson: boolean;
}

export function readQuestion({ subject, text }: Pick<Inquiry, "subject" | "text">): Question {
  // Mail clients wrap lines in the middle of a sentence.
  const unwrapped = text
    .slice(0, MAX_QUESTION_CHARS)
    .replace(/(?<=[^\n]{50}[^.!?。！？\n])\n(?=[^\n])/g, " ");
  const sentences = sentencesOf(unwrapped)
    .map((sentence) => sentence.text.trim())
    .filter((sentence) => /[?？]/.test(sentence) || !COURTESY.test(sentence));
  const body = sentences.join(" ");
  const topic = subject
    .slice(0, 200)
    .replace(/^(?:\s*(?:re|fwd?|回复|回覆)[:：])+/i, "")
    .trim();
  const whole = askedTerms(body).length === 0 ? `${topic} ${body}`.trim() : body;
  const asking = sentences.filter((sentence) => ASKS.test(sentence)).join(" ");
  const troubles = findTroubles(body);
  const asksNothing = body !== "" && asking === "" && troubles.length === 0;
  return {
    troubles,
    asked: askedTerms(asking).length < 2 ? whole : asking,
    whole,
    needsPerson: asksNothing || text.length > MAX_QUESTION_CHARS || TRIED.test(body),
  };
}
