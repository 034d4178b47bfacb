import type { LocalClassifier } from "../local/train-classifier.ts";
import { anyOf, isRequest, leavesWork } from "../sentences.ts";

const MAX_CLAUSES = 12;
/** A clause counts as a request of its own from this confidence. */
const DISTINCT = 0.6;
/** These ask for nothing, so they are no second request. */
const NOT_REQUESTS = ["thanks", "spam", "complaint", "other"];

const JOINT =
  /,? (?:and|plus|then)(?: also| then)? (?=(?:can|could|would|please|i(?:'d| want| need| would| also)|where|when|how|what|why|do you|is there|send|cancel|refund|change|update|reset|tell|delete|add)\b)|; |,(?=另外|还有|還有|顺便|順便|同时|同時|再帮|再幫|并|並)|、(?=また|それと|あわせて|併せて|ついでに)/i;
const ADDITION = anyOf(
  /^(?:and |oh,? (?:and )?)?(?:also|additionally|in addition|separately|secondly|second,|plus|besides|btw|by the way|p\.?s\b|while (?:i|you|we)|on (?:a|an)\w* \w* ?note|(?:one more|another|one other) (?:thing|question|request))|\b(?:i|i'd|we|we'd|you|please|and)(?: would)? also\b|\bas well\W*$/,
  /另外|此外|^[还還]有|[顺順]便|我[还還](?:想|要|需要)|再[问問]|第二[,个個]/,
  /^(?:また|それと|それから|あと|さらに|加えて)[、,]?(?!どの|何)|あわせて|併せて|ついでに|もう(?:一|1|ひと)[つ点件]|別件/,
);
const ANNOUNCED =
  /\b(?:two|three|2|3|a few|a couple of|several) (?:quick |separate )?(?:things|questions|requests|issues|problems)\b|[两兩三几幾][个個件](?:问题|問題|事)|[23二三](?:点|つ|件)(?:ほど)?.{0,4}(?:質問|お願い|確認|伺|あり)/i;
/** Changes to an order that no tool makes, which a reply about the order would pass over. */
const ORDER_CHANGE = anyOf(
  /\b(?:please|(?:can|could|would) you(?: please)?) (?:ship|deliver|send|leave|hold|speed) (?:it|this|the (?:order|parcel|package)|my (?:order|parcel|package))\b|\b(?:moved|moving house|relocat\w+|post ?code|zip code|instead)\b|搬家|引っ?越|転居|変え|変更|置き配|加急[发發]|改[成到]/,
  /\b(?:change|update|correct|switch|wrong|new|different)\b[^.?!]{0,25}\baddress\b|\b(?:redirect|reschedule|expedite|resend|reship|replacement|exchange)\b/,
  /[改换換].{0,6}地址|地址.{0,6}[改错錯]|[补補][发發寄]|[换換][货貨]|(?:住所|届け先|配送先|日時).{0,6}(?:変更|間違)|交換|再送/,
);
/** "Where is it?" leans on the sentence before, and means nothing to a classifier alone. */
const FOLLOW_ON =
  /^(?:where|when|why|what|how|is|has|any)\b(?:\W+\w+){0,4}?\W+(?:it|this|that|on|in|do)\b(?:\W+\w+)?\W*$/i;
const CONTENTED =
  /\b(?:couldn't|can't) (?:be happier|thank you enough)|\b(?:all|what) i (?:need|want)\w*|問題(?:ない|ありません)|不[错錯]/gi;

/** Whether a reply to `category` alone would leave something that the customer wrote unanswered. */
export async function hasSeveralRequests(
  local: LocalClassifier,
  sentences: string[],
  category: string,
): Promise<boolean> {
  if (category === "thanks") return sentences.some((sentence) => leavesWork(sentence.replace(CONTENTED, "")));
  if (NOT_REQUESTS.includes(category)) return false;
  const clauses = sentences.flatMap((sentence) => sentence.split(JOINT));
  if (clauses.some((clause) => ANNOUNCED.test(clause))) return true;
  if (clauses.slice(1).some((clause) => ADDITION.test(clause) && leavesWork(clause))) return true;
  if (category === "order_status" && clauses.some((clause) => ORDER_CHANGE.test(clause))) return true;

  const requests =
    clauses.length > 1 ? clauses.filter((clause) => isRequest(clause) && !FOLLOW_ON.test(clause)) : [];
  if (requests.length > MAX_CLAUSES) return true;
  const guesses = requests.length > 0 ? await local.predict(requests) : [];
  return guesses.some(
    ({ label, confidence }) => label !== category && !NOT_REQUESTS.includes(label) && confidence >= DISTINCT,
  );
}
