import { normalise } from "./terms.ts";

const NAMED =
  /\b(?:why|wrong|incorrect|errors?|broken?|fail|missing|expired|declined|hack|stolen|fraud|locked|suspended|twice|damaged|forgot|(?:someone|somebody)(?= (?:else|has|is|\w+ed)\b))|被人|誰かが|为什么|為什麼|为何|错|錯|失败|失敗|坏|壞|过期|過期|被盗|被盜|两次|兩次|重复|忘|なぜ|どうして(?!も)|エラー|間違|壊れ|期限切れ|不正|乗っ取|二重|勝手に|ロック/gu;
const NEGATED = [
  /\b(?:not|never|no longer|unable to)(?: (?:be|been|able to|seem to))* (?!sure|know|find|see|used)([a-z]+)/g,
  /(?:无法|無法|(?<!能)不能|没法|沒法|(?<!有)[没沒]有)(\p{sc=Han}{1,2})/gu,
  /(\p{sc=Han}{1,2})不[了上到开開进進]/gu,
  /([\p{sc=Han}\p{sc=Katakana}ー]{1,20})\p{sc=Hiragana}{0,8}?(?:ません(?!か|でしょう)|ない|なくな|ず[、に])/gu,
];
// "I do not know how", "I cannot find where" and "I am sorry" report no fault.
const POLITE = /[分判]かり?ら?(?:ません|ない)|すみません|申し訳(?:ござい|あり)ません/g;

/**
 * What a text says has gone wrong. "The lantern will not charge" has every word of "Charge the lantern", and is
 * not answered by it, so a passage must name each trouble that the message does.
 */
export function findTroubles(text: string): string[] {
  const plain = normalise(text).replace(POLITE, " ");
  const negated = NEGATED.flatMap((pattern) =>
    Array.from(plain.matchAll(pattern), ([, what]) => `not ${what}`),
  );
  return [...(plain.match(NAMED) ?? []), ...negated];
}
