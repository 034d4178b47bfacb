import { stemmer } from "stemmer";
import { findFigures, type Figure } from "../checks/find-figures.ts";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

// Words that ask or are polite, and say nothing of the subject.
const FILLER = words(
  `a about actually advance advise afternoon all also am an and any anybody anyone anything anywhere appreciate are as ask
  at be been being best but by can cheers could currently dear did do does doing done evening exactly explain find for from
  get give go going good got greetings guys had has have having hello help here hey hi how i if im in info information
  into is it its ive just kind kindly know let like ll may me might mine morning much must my need normally of offer ok okay on
  or our ours please pls possible possibly provide question quick re really regarding regards roughly s shall should so some somehow someone something
  somewhere support t team tell than thank thanks that the their them then there these they this those to typically up us usually ve d m
  very want wanted was way we were what whats when where whether which will wish with wonder wondering would you your yours
  use using getting many copy certain step steps details instructions process procedure option options past previous last lasts
  own now first able allowed safe easiest simply show point direct guide clarify confirm curious interested learn see
  的 了 吗 嗎 呢 吧 啊 呀 哦 我 你 您 们 們 我们 我們 你们 你們 我的 你的 是 在 有 和 与 或 就 都 也 还 還 要 想 我想 我要 能 会 會 可 请 請 问 問
  请问 請問 你好 您好 好 谢谢 謝謝 感谢 麻烦 麻煩 一下 下 可以 能否 是否 能不能 可不可以 有没有 有沒有 是不是 怎么 怎麼 怎样 怎樣 怎么样 如何 什么 什麼
  哪里 哪裡 哪儿 哪些 哪 在哪 这 這 那 这个 這個 那个 个 個 一个 一個 把 给 給 到 用 办 辦 怎么办 需要 知道 告诉 咨询 了解 应该 该 得 才 才能 大概 一般 支持 提供 进行 操作 里 的话 如果 么
  私 教 願 方法 方 場合 可能 世話 質問 確認 何 思 知 頂 下 致 御社 貴社 幸 失礼 連絡 仕方 出来 手順 対応 必要 大丈夫 获取 多少
  教示 手続 考 回答 案内 恐 手数 詳 具体 的 直接 步骤 步驟 流程 请教 請教 问问 款 这款 这些 这里 这边 我吗 客 服 客服 具体 到底 目前 现在 想要 要用 帮 帮忙 告知`,
);
// Everyday ways to say one thing at any support desk. Each becomes the first, in questions and articles alike.
const SAME_MEANING: [string, RegExp][] = [
  ["not", /\b(?:cannot|can['’]?t|won['’]?t|(?:do|does|did|is|was|are|has|have|could)n['’]?t)\b/g],
  ["email", /\be-?mail(?: address(?:es)?)?/g],
  ["login", /\b(?:log|sign)(?:ging|ing|ged|ed)?[ -]?(?:in|on|into)\b/g],
  ["forgot", /\b(?:forg[eo]t(?:ten)?|not remember|lost(?= (?:my |your |a )?password))\b/g],
  ["change", /\b(?:updat|modify|edit|amend)(?:e|ed|es|ing)?\b/g],
  ["enable", /\b(?:(?:turn|switch)(?: it| them)? on|activate)\b/g],
  ["disable", /\b(?:(?:turn|switch)(?: it| them)? off|deactivate)\b/g],
  ["cost", /\b(?:how much|prices?|pricing|fees?|(?<=you )charge(?= for))\b/g],
  ["usa", /\bunited states\b/g],
  ["warranty", /\bguarantee\b/g],
  ["international", /\b(?:internationally|abroad|overseas)\b/g],
  ["pay", /\bpaid\b/g],
  ["buy", /\b(?:bought|purchase)\b/g],
  ["修改", /更改|更换|更換|变更|變更/g],
  ["账户", /账号|帐号|帐户|帳號|帳戶/g],
  ["忘记", /忘了|忘掉|忘記/g],
  ["重置", /重设|重設|找回(?=密)/g],
  ["停止", /やめ|止め/g],
  ["再設定", /リセット/g],
  [" cost ", /多少[钱錢]|价格|價格|费用|費用|いくら|料金|価格|値段/g],
  [
    " howlong ",
    /\bhow (?:long|many (?=days|weeks|months|years|hours))|多久|多[长長](?:时间|時間)?|[几幾]天|多少天|何日間?/g,
  ],
];
const ANSWERED_BY: Partial<Record<Figure["kind"], string>> = { amount: "cost", period: "howlong" };
const HAN = /\p{sc=Han}+/gu;
const OTHER_WORD =
  /[\p{sc=Katakana}ー]{2,}|(?:(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}])[\p{L}\p{M}\p{N}])+/gu;
const segmenter = new Intl.Segmenter("ja", { granularity: "word" });

export function wordsOf(text: string): Intl.SegmentData[] {
  // The segmenter's time grows with the square of a text's length.
  return Array.from(text.matchAll(/[^\n]{1,500}(?![\p{sc=Latin}\d])|[^\n]{1,500}|\n/gu)).flatMap(
    ([piece]) => [...segmenter.segment(piece)],
  );
}

/** The subject words of a question. A long Chinese or Japanese word gives each pair of its characters. */
export function askedTerms(text: string): string[] {
  const plain = normalise(text);
  const han = wordsOf(plain)
    .filter(({ segment }) => !FILLER.has(segment))
    .flatMap(({ segment }) => segment.match(HAN) ?? [])
    .filter((run) => !FILLER.has(run))
    .flatMap((run) => (run.length === 1 ? [run] : pairs(run)));
  return [...new Set([...spelledTerms(plain), ...han])];
}

/** Every character and pair is offered, so a match does not hang on both texts being cut into the same words. */
export function offeredTerms(text: string): Set<string> {
  const plain = normalise(text);
  const han = (plain.match(HAN) ?? []).flatMap((run) => [...Array.from(run), ...pairs(run)]);
  const answers = findFigures(text).flatMap(({ kind }) => ANSWERED_BY[kind] ?? []);
  return new Set([...spelledTerms(plain), ...han, ...answers]);
}

export function normalise(text: string): string {
  const plain = text
    .normalize("NFKC")
    .replace(/\bU\.?S\b/g, "USA")
    .toLowerCase()
    .replace(/https?:\/\/[!-~]+/g, " ");
  return SAME_MEANING.reduce((result, [word, others]) => result.replace(others, word), plain);
}

function spelledTerms(plain: string): string[] {
  return (plain.match(OTHER_WORD) ?? [])
    .filter((word) => !FILLER.has(word))
    .flatMap((word) =>
      /^[\p{sc=Katakana}ー]/u.test(word)
        ? Array.from(segmenter.segment(word), ({ segment }) => segment.replace(/ー$/, ""))
        : [stemmer(word)],
    );
}

function pairs(run: string): string[] {
  const characters = Array.from(run);
  return characters.slice(1).map((character, place) => characters[place] + character);
}
