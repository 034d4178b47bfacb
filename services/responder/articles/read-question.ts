import type { Inquiry } from "../../../shared/pipeline/inquiry.ts";
import { sentencesOf } from "../sentences.ts";
import { findCountries } from "./find-countries.ts";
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
// No article knows what has happened to one customer.
const OWN_CASE =
  /\b(?:(?:was|were|did|has|have) (?:my|our)|did you|have you (?!got|any))|了[吗嗎没沒]|ましたか|たのですか|たでしょうか/i;
// A clause before the question that narrows it, such as "If I live abroad,", or that is its subject.
const NARROWS =
  /^(?:if|for|as|when|in|on|with|about|regarding)\b|如果|要是|的话|的話|关于|關於|場合|なら|[はをがのでてに]、$/i;
const NAME_OR_TITLE = /^(?:(?:\p{Lu}[\p{L}.'’-]* ?){1,3}|\p{sc=Han}{2,4})$/u;

export interface Question {
  /** The part that asks, or the whole message where that names no subject. */
  asked: string;
  /** The message without its courtesies. */
  whole: string;
  troubles: string[];
  countries: string[];
  /** Asks nothing, is too long to read, asks about their own case, or says that the usual way has failed. */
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
  while (sentences.length > 1 && NAME_OR_TITLE.test(sentences.at(-1)!) && !ASKS.test(sentences.at(-1)!))
    sentences.pop();
  const body = sentences.join(" ");
  const topic = subject
    .slice(0, 200)
    .replace(/^(?:\s*(?:re|fwd?|回复|回覆)[:：])+/i, "")
    .trim();
  const whole = askedTerms(body).length === 0 ? `${topic} ${body}`.trim() : body;
  const asking = sentences
    .filter((sentence) => ASKS.test(sentence))
    .map(withoutLeadIn)
    .join(" ");
  const troubles = findTroubles(body);
  const asksNothing = body !== "" && asking === "" && troubles.length === 0;
  return {
    troubles,
    countries: findCountries(`${topic}\n${body}`),
    asked: askedTerms(asking).length === 0 ? whole : asking,
    whole,
    needsPerson: asksNothing || text.length > MAX_QUESTION_CHARS || TRIED.test(body) || OWN_CASE.test(asking),
  };
}

/** Chinese and Japanese put the background and the question in one sentence. */
function withoutLeadIn(sentence: string): string {
  const clauses = sentence.split(/(?<=[，、]|, )/);
  const first = clauses.findIndex((clause) => ASKS.test(clause) || NARROWS.test(clause.trim()));
  const rest = clauses.slice(Math.max(first, 0)).join("");
  return askedTerms(rest).length < 2 ? sentence : rest;
}
