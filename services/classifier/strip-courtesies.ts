import { anyOf, keepEnds, leavesWork, plainText, splitSentences } from "./sentences.ts";

const MAX_CHARS = 8000;
const MAX_SIGNATURE_LINES = 8;

const GREETING = anyOf(
  /^(?:hi|hello|hey|hiya|dear|greetings|good (?:morning|afternoon|evening|day)|to whom it may concern)\b(?:(?: (?!i\b|my\b|can\b|please\b|where\b|refund|cancel|thank)[\w/.]+){0,4}(?:[,!:.]| -)|(?: [\w/]+)?(?: (?:team|support))?$| there\b|(?= ))/,
  /^(?:尊敬的|亲爱的|親愛的)?[\w ]{0,12}(?:客服(?:人员|人員|团队|團隊)?)?,?(?:你们好|你們好|您好|你好|哈喽|哈囉|嗨)[,!。:~]?|^(?:尊敬的|亲爱的|親愛的).{0,12}[,:]$|^客服[,:]$/,
  /^(?:いつも)?(?:大変)?お世話にな(?:っております|っています|ります)[。、]?|^(?:こんにちは|こんばんは|はじめまして|おはようございます)[。、!]?|^.{0,20}(?:ご担当者?様|ご担当者さま|御中)$|^株式会社\S{1,15}$|^[^、。]{1,20}様$/,
  /^(?:お忙しいところ|お手数(?:ですが|をおかけしますが)|恐れ入りますが|申し訳(?:ありません|ございません)が)(?:恐れ入りますが|恐縮ですが|すみませんが)?、?/,
);

const PLEASANTRY = anyOf(
  /^(?:i )?hope you(?:'re| are) having\b.{0,25}$|^have a (?:\w+ ){1,2}(?:day|week|weekend|evening)\W*$|^no (?:rush|hurry)\W*$|^keep up the \w+ work\W*$|^(?:it's|this is) \w+ here\W*$|^get outlook for \w+$/,
  /^(?:please |just )?let me know if (?:you (?:need|require) (?:any|more|further)|there(?:'s| is) anything)[\w ]{0,35}\W*$|^(?:i(?:'d| would)? )?(?:really )?appreciate (?:it|your (?:help|time|assistance))\W*$|^sorry for (?:the|any) (?:trouble|hassle|inconvenience)\W*$/,
  /^(?:发自|發自|从|從)我的 ?\w+ ?(?:发送|傳送)?$|^\w+から送信$|^[顺順]?祝.{0,8}$|^辛苦[了啦][。!]?$|^.{0,12}失礼(?:いた|致)?します。?$/,
  /^(?:i )?hope (?:you|this|all|everything)\b.{0,30}\b(?:well|good|great|fine)(?: \w+)?\W*$|^how are you(?: doing| today)?\W*$|^sorry to (?:bother|trouble) you\W*$/,
  /^(?:(?:can|could) you (?:please )?|please |pls )(?:help|advise|assist|check|confirm|let me know|look into (?:it|this)|take a look|have a look|fix (?:it|this)|sort (?:it|this) out)(?: me| us)?(?: out| with (?:this|that))?(?:,? please| asap)?\W*$/,
  /^(?:i )?look(?:ing)? forward to (?:hearing|your)\b.{0,25}$|^any help (?:would be|is) (?:much |greatly )?appreciated\W*$|^sent from my \w+(?: \w+)?$|^(?:i have a |just a )?quick question\W*$|^my name is \w+(?: \w+)?\W*$/,
  /^(?:麻烦|麻煩|[烦煩]?[请請]|望)(?:您|你们)?(?:尽快|盡快|儘快)?(?:帮忙|幫忙|协助|協助)?(?:[办辦]理|处理|處理|回复|回覆|看看|看一下|确认|確認)(?:一下)?[。!]?$|^(?:打扰了|打擾了|盼回?[复覆]|期待您的回复)[。!]?$/,
  /^(?:以上、?)?(?:何卒|どうぞ|引き続き|今後とも){0,2}(?:ご確認|ご対応|ご検討)?(?:のほど|の程|を)?、?(?:よろしく|宜しく)?お願い(?:いた|致)?(?:します|申し上げます)[。!]?$|^.{1,15}(?:と申します|でございます)。?$/,
);

const ORDER_REFERENCE =
  /^(?:(?:my |the )?order(?: (?:number|no\.?|id|ref(?:erence)?))?(?: is)?|(?:我的)?(?:订单|訂單)(?:号|號|编号|編號|号码|號碼)?是?|ご?注文(?:番号)?は?)[ :#]*[a-z-]{0,6}\d[\w-]* ?(?:です)?[.。]?$/i;
const SIGN_OFF =
  /^(?:(?:(?:best|kind|warm|with) )?(?:regards|wishes)|best|all the best|(?:yours )?(?:sincerely|faithfully|truly)|此致|敬礼|祝好|敬具)(?:[.!。]?$|,(?: ?[\p{L}.]+){0,3}$)/iu;
const CLOSING_THANKS =
  /(?:^|[,、] ?)(?:(?:many )?thanks?(?: you)?(?: (?:so|very) much| a lot| again)?(?: in advance)?(?: for (?:(?:your|any|the) )?(?:help|time|assistance|understanding|attention))?(?: and regards)?|cheers|thx|谢谢[您你啦]?|謝謝[您你]?|多谢|(?:非常)?感[谢謝]|麻[烦煩]了|ありがとうございます)(?:[.!。,]*$|, ?\w+(?: \w+)?\.?$)/i;

const FILLER =
  /^(?:sure|yes|of course|oops|here (?:it is|you go|you are)|好的|はい|失礼(?:いた)?しました|在[吗嗎]|morning|afternoon|evening|(?:placed|ordered) (?:on|last) [\w ]{3,20}|unfortunately|sadly|however|(?:i'm )?(?:really |very )?sorry|please|pls|ok(?:ay)?|well|亲|親|不好意思|すみません(?:が)?|残念ながら|つきましては|(?:大変)?(?:恐れ入ります|恐縮です|お手数です|申し訳ありません)が|(?:regarding|about|re) (?:my )?order #?[\w-]+|(?:关于|關於)[订訂][单單] ?[\w-]+|ご?注文(?:番号)? ?[\w-]+ ?(?:について|の件)?(?:ですが|です)?|(?:(?:it's|it is|it was|that's|(?:the|my) number is|here (?:it is|you go):) (?:order )?|是)?#?[a-z-]{0,6}\d{3}[\w-]* ?(?:です|になります)?)[^\p{L}\p{N}]*$/iu;

/** A name, a job title, a firm, or a way to reach them. */
const SIGNATURE_LINE = new RegExp(
  String.raw`^(?:[-–—]+ ?)?(?:(?:\p{Lu}[\p{L}.'-]*,?|of|and|at|[&|/·x])(?: |$)){1,8}$|^\p{sc=Han}{1,4}(?: \p{sc=Han}{1,3})?$|^〒|^\S{0,15}(?:公司|会社)[^。]{0,15}$|^(?:[\p{L}.]{1,9}:? ?)?(?:\+?\d[\d ().-]{6,}|\S+@\S+|(?:https?://|www\.)\S+)$`,
  "u",
);
const NOT_A_NAME =
  /\b(?:refund|cancel|order|password|help|urgent|wait|no|only|thanks?|regards|cheers)\b|[退别別了取急快谢謝单單码碼]|解約|返金|注文|希望|不要/i;

const REPLY_PREFIX = /^(?:re|aw|sv|回复|回覆|答复|返信) ?(?:\[\d+\])?:/i;
const SUBJECT_FILLER =
  /\b(?:fwd?|a|an|my|your|the|about|regarding|with|on|for|quick|question|help|hello|hi|urgent|support|request|inquiry|enquiry|query|issue|problem|order|number|no|subject|message|contact|form|customer|needed|please)\b|[a-z-]{0,6}\d[\w-]*|关于|關於|我的|订单号?|訂單|[咨諮][询詢]|问题|問題|求助|你好|您好|请问|請問|お?問い?合わ?せ|ご?質問|ご?注文(?:番号)?|について|の件|ご?相談|お願い|至急|[^\p{L}]/giu;

/** The sentences that say what a message is about, without greetings, sign-offs or a bare order number. */
export function stripCourtesies(text: string): string[] {
  const all = dropSignature(splitSentences(plainText(keepEnds(text, MAX_CHARS))));
  const body = all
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
  return REPLY_PREFIX.test(plain) || !saysSomething(plain) ? "" : plain;
}

/** A clause that says nothing but manners, a name or an order number. */
export function isCourtesy(clause: string): boolean {
  return (
    [PLEASANTRY, ORDER_REFERENCE, FILLER].some((pattern) => pattern.test(clause)) ||
    clause.replace(GREETING, "").replace(CLOSING_THANKS, "") === ""
  );
}

/** Whether anything is left beside words such as "Question about order 1001". */
export function saysSomething(text: string): boolean {
  return text.replace(SUBJECT_FILLER, "") !== "";
}

function dropSignature(sentences: string[]): string[] {
  const isClosing = (line: string): boolean => SIGN_OFF.test(line) || PLEASANTRY.test(line);
  const end = sentences.findLastIndex((line) => !isSignatureLine(line) && !isClosing(line)) + 1;
  const [body, tail] = [sentences.slice(0, end), sentences.slice(end)];
  const last = body.at(-1) ?? "";
  // Short lines may be the message itself, unless a sign-off or a whole sentence came before them.
  const ended =
    isClosing(tail[0] ?? "") || CLOSING_THANKS.test(last) || /[.!?。]$/.test(last) || body.some(leavesWork);
  return end > 0 && ended && tail.length <= MAX_SIGNATURE_LINES ? body : sentences;
}

function isSignatureLine(line: string): boolean {
  return SIGNATURE_LINE.test(line) && !NOT_A_NAME.test(line) && !leavesWork(line);
}
