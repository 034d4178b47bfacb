import { anyOf, keepEnds, leavesWork, plainText, splitSentences } from "./sentences.ts";

const MAX_CHARS = 8000;
const MAX_SIGNATURE_LINES = 4;

const GREETING = anyOf(
  /^(?:hi|hello|hey|hiya|dear|greetings|good (?:morning|afternoon|evening|day)|to whom it may concern)\b(?:(?: (?!i\b|my\b|can\b|please\b|where\b|refund|cancel|thank)[\w/.]+){0,4}(?:[,!:.]| -)|(?: [\w/]+)?(?: (?:team|support))?$| there\b|(?= ))/,
  /^(?:尊敬的|亲爱的|親愛的)?[\w ]{0,12}(?:客服(?:人员|人員|团队|團隊)?)?,?(?:你们好|你們好|您好|你好|哈喽|哈囉|嗨)[,!。:~]?|^(?:尊敬的|亲爱的|親愛的).{0,12}[,:]$/,
  /^(?:いつも)?(?:大変)?お世話にな(?:っております|っています|ります)[。、]?|^(?:こんにちは|こんばんは|はじめまして|おはようございます)[。、!]?|^.{0,20}(?:ご担当者?様|ご担当者さま|御中)$/,
  /^(?:お忙しいところ|お手数(?:ですが|をおかけしますが)|恐れ入りますが)(?:恐れ入りますが|恐縮ですが|すみませんが)?、?/,
);

const PLEASANTRY = anyOf(
  /^(?:i )?hope (?:you|this|all|everything)\b.{0,30}\b(?:well|good|great|fine)(?: \w+)?\W*$|^how are you(?: doing| today)?\W*$|^sorry to (?:bother|trouble) you\W*$/,
  /^(?:(?:can|could) you (?:please )?|please |pls )(?:help|advise|assist|check|confirm|let me know|look into (?:it|this)|take a look|have a look|fix (?:it|this)|sort (?:it|this) out)(?: me| us)?(?: out| with (?:this|that))?(?:,? please| asap)?\W*$/,
  /^(?:i )?look(?:ing)? forward to (?:hearing|your)\b.{0,25}$|^any help (?:would be|is) (?:much |greatly )?appreciated\W*$|^sent from my \w+(?: \w+)?$|^(?:i have a |just a )?quick question\W*$|^my name is \w+(?: \w+)?\W*$/,
  /^(?:麻烦|麻煩|请|請)(?:您|你们)?(?:尽快|盡快|儘快)?(?:帮忙|幫忙|协助|協助)?(?:处理|處理|回复|回覆|看看|看一下|确认|確認)(?:一下)?[。!]?$|^(?:打扰了|打擾了|盼复|期待您的回复)[。!]?$/,
  /^(?:以上、?)?(?:何卒|どうぞ|引き続き)?(?:ご確認|ご対応|ご検討)?(?:のほど|の程|を)?、?(?:よろしく|宜しく)?お願い(?:いた|致)?(?:します|申し上げます)[。!]?$|^.{1,15}と申します。?$/,
);

const ORDER_REFERENCE =
  /^(?:(?:my |the )?order(?: (?:number|no\.?|id|ref(?:erence)?))?(?: is)?|(?:我的)?(?:订单|訂單)(?:号|號|编号|編號|号码|號碼)?是?|ご?注文(?:番号)?は?)[ :#]*[a-z-]{0,6}\d[\w-]* ?(?:です)?[.。]?$/i;
const SIGN_OFF =
  /^(?:(?:(?:best|kind|warm|with) )?(?:regards|wishes)|best|all the best|(?:yours )?(?:sincerely|faithfully|truly)|此致|敬礼|祝好|敬具)(?:[.!。]?$|,(?: ?[\p{L}.]+){0,3}$)/iu;
const CLOSING_THANKS =
  /(?:^|[,、] ?)(?:(?:many )?thanks?(?: you)?(?: (?:so|very) much| a lot| again)?(?: in advance)?(?: for (?:your|any|the) (?:help|time|assistance))?(?: and regards)?|cheers|thx|谢谢[您你]?|謝謝[您你]?|多谢|(?:非常)?感[谢謝]|麻[烦煩]了|ありがとうございます)(?:[.!。,]*$|, ?\w+(?: \w+)?\.?$)/i;

const REPLY_PREFIX = /^(?:re|aw|sv|回复|回覆|答复|返信) ?(?:\[\d+\])?:/i;
const SUBJECT_FILLER =
  /\b(?:fwd?|a|an|my|your|the|about|regarding|with|on|for|quick|question|help|hello|hi|urgent|support|request|inquiry|enquiry|query|issue|problem|order|number|no|subject|message|contact|form|customer|needed|please)\b|[a-z-]{0,6}\d[\w-]*|关于|關於|我的|订单号?|訂單|[咨諮][询詢]|问题|問題|求助|你好|您好|请问|請問|お?問い?合わ?せ|ご?質問|ご?注文(?:番号)?|について|の件|ご?相談|お願い|至急|[^\p{L}]/giu;

/** The sentences that say what a message is about, without greetings, sign-offs or a bare order number. */
export function stripCourtesies(text: string): string[] {
  const all = splitSentences(plainText(keepEnds(text, MAX_CHARS)));
  const body = dropSignature(all)
    .map((sentence) => sentence.replace(GREETING, "").trim())
    .filter((sentence) => /\p{L}/u.test(sentence))
    .filter(
      (sentence) => !PLEASANTRY.test(sentence) && !ORDER_REFERENCE.test(sentence) && !SIGN_OFF.test(sentence),
    );
  // After a request, "thanks" is manners. After "it arrived", it is the message.
  const rest = body.map((sentence) => sentence.replace(CLOSING_THANKS, "")).filter(Boolean);
  if (rest.some(leavesWork)) return rest;
  return body.length > 0 ? body : all;
}

/** The subject, unless it says nothing ("Question", "Order 1001") or belongs to an earlier message. */
export function tellingSubject(subject: string): string {
  const plain = plainText(subject.slice(0, 300)).trim();
  return REPLY_PREFIX.test(plain) || plain.replace(SUBJECT_FILLER, "") === "" ? "" : plain;
}

function dropSignature(sentences: string[]): string[] {
  const isName = (line: string): boolean =>
    /^[-\p{Lu}\p{sc=Han}][\p{L}.' -]{0,25}$/u.test(line) &&
    line.split(" ").length <= 3 &&
    !/\p{sc=Han}{5}|\p{sc=Hiragana}{3}/u.test(line) &&
    !leavesWork(line);
  const closes = (line: string): boolean =>
    SIGN_OFF.test(line) || CLOSING_THANKS.test(line) || PLEASANTRY.test(line);
  const last = sentences.findLastIndex(closes);
  const tail = sentences.slice(last + 1);
  return last >= 0 && tail.length <= MAX_SIGNATURE_LINES && tail.every(isName)
    ? sentences.slice(0, last + 1)
    : sentences;
}
