import { ADDRESS } from "./quote-attribution.ts";
import { isRule } from "./quote-headers.ts";

/** Only the end of a message is searched, which also bounds the work. */
const TAIL_LINES = 80;
const MAX_SIGNATURE_LINES = 14;
const MAX_FOOTER_CHARACTERS = 4000;

const CLIENT_LINE =
  /^(?:sent (?:from|with|via|using) (?:my )?(?:iphone|ipad|android|galaxy|samsung|huawei|blackberry|phone|mobile|mail for|yahoo mail|outlook|proton ?mail|aol|gmail)(?: (?:for|on|windows|android|ios|iphone|mail|mobile|device|phone|smartphone|galaxy|secure|email|\d+))*|get outlook for \w+|von meinem \S+ gesendet|envoyé de mon \S+|envoyé à partir de outlook pour \w+|enviado (?:desde mi|do meu) \S+|inviato da \S+|verstuurd vanaf mijn \S+|(?:发自|發自|来自)我的[\w 华为小米手机]{2,16}|从我的\s?\w+\s?发送|從我的\s?\w+\s?傳送|[发来]自网易邮箱\S{0,4}|获取 ?outlook for \w+|\w+から送信|outlook for \w+ ?を取得)\.? ?(?:<[^>]*>)?$/i;
const SIGN_OFF =
  /^(?:(?:(?:with )?(?:best|kind|warm|many) |thanks (?:and|&) )?(?:regards|wishes|thanks)|thank you|best|cheers|sincerely|yours (?:sincerely|faithfully|truly)|mit freundlichen grüßen|(?:viele|beste|freundliche) grüße|(?:bien )?cordialement|saludos|atentamente|cordiali saluti|met vriendelijke groet|med v[eä]nlig h(?:ilsen|älsning)|mvh|此致|敬礼|祝好|顺祝商祺|順頌商祺|谢谢|謝謝|敬具|(?:以上、?|何卒、?|どうぞ)?(?:よろしく|宜しく)お願い(?:いたします|致します|します|申し上げます))[,.!，。！]?$/i;
const CONTACT = new RegExp(`${ADDRESS.source}|https?://|www\\.|〒|(?:\\d[ ().-]{0,2}){9}`);
/** Anything that may be a request or a fact about one. A block that has it is never a signature. */
const SUBSTANCE =
  /[?？](?!\w)|^p\.?\s?s\b|^(?:step \d|\d[.)] )|\bcall\b.*\b(?:after|before)\b|\b(?:i(?= [a-z]|['’])|my|me|please|not|can(?:no|')t|need|new|order|refund|cancel\w*|invoice|iban|tracking|serial|account(?! (?:manager|exec|director))|error|wrong|broken|damaged|missing|message|ich|bitte|bestell\w*|sendung\w*|rechnung\w*|je|commande|suivi|factur[ae]|pedido|seguimiento|ordine)\b|\b(?=[a-z]{0,8}\d{1,8}[a-z]{1,8}\d)\w{10,30}\b(?![@.])|#\s?\d|\b[a-z]{1,5}-?\d{4,}\b(?![@.])|[我请請吗嗎]|订单|訂單|[单單][号號]|商品|(?<!電話|郵便|携帯|fax)番号|退[款货貨]|发票|收货|另外|追伸|注文|返[金品]|届け?先|ください|ません|です|たい/i;
const SENTENCE = /(?:(?:(?:^| )\p{Ll}+,?){3}|(?: \p{Ll}{4,}){2})(?: |[.!]|$)|[。！]/u;
/** The contact details below are then the point of the message. */
const POINTS_AT_DETAILS =
  /\b(?:address|adresse|phone|number|below|details|following|instead)\b|住所|連絡先|下記|地址|电话号|如下/i;

const FOOTER_START =
  /^[*_\s[【]*(?:(?:confidential\w*|legal|important|privacy)(?: \w+)? (?:notice|note|statement|disclaimer|warning)|disclaimer|confidential(?:ity)?:|(?:notice: |important: )?(?:this|the (?:information|contents?)\b.{0,30}\bthis) (?:e-?mail|message|communication|transmission|electronic)|if you (?:are not the intended|have received this)|diese (?:e-?mail|nachricht)|ce (?:message|courriel|e-?mail)|este (?:mensaje|correo|e-?mail)|(?:免责|免責|保密)[声聲]明|[本此][电電]?子?[邮郵]件|(?:この|本)(?:電子|e-?)?メール)/i;
const FOOTER_CUES = [
  /confiden[tc]i|privileged|vertraulich|保密|机密|機密|秘密/i,
  /intended (?:solely |only )?(?:for|recipient)|addressee|adressat|empfänger|destinata|收件[人者]|宛先|受信者|名宛人/i,
  /in error|by mistake|notify the sender|irrtümlich|par erreur|por error|[误誤]收|[错錯]收|誤って|誤送|誤配|お心当たり/i,
  /prohibited|unlawful|unauthori[sz]ed|nicht gestattet|interdite|prohibid|禁止|不得|禁じ/i,
];
const FIRST_PERSON = /\b(?:I|[Mm]y|me)\b|[?？](?!\w)|我(?![们們司])|私(?!ど|たち)/;
const NOTICE =
  /^(?:this (?:e-?mail|message) (?:has been|was) (?:scanned|checked) for viruses|please consider the environment before printing|you received this message because you are subscribed to|_{20,} \S+ mailing list )/i;
const EXTERNAL_BANNER =
  /^[[*\s]*(?:caution|warning|external(?: e-?mail)?)[\]:*!\s-]+this (?:e-?mail|message) (?:originated|came|was sent|is) from (?:outside|an external)[^]{0,250}?(?:is safe|attachments)\.[ *\]]*(?:\n|$)/i;

/**
 * Drops a signature, a client's advertisement and legal footers. A sign-off and the name below it stay.
 * `mayBeAll` is for text under a quotation, which is often a signature and nothing else.
 */
export function stripSignature(all: readonly string[], mayBeAll: boolean): string {
  const head = all.slice(0, -TAIL_LINES);
  const lines = withoutFooters(all.slice(-TAIL_LINES));
  trimEnd(lines);
  lines.length = signatureStart(lines);
  trimEnd(lines);
  const text = [...head, ...lines].join("\n").trim().replace(EXTERNAL_BANNER, "").trim();
  if (text || mayBeAll) return text;
  // A message is never only a footer; but "Sent from my iPhone" under a photo is no words at all.
  const whole = [...all];
  trimEnd(whole);
  return whole.join("\n").trim();
}

function trimEnd(lines: string[]): void {
  for (let last = lines.at(-1)?.trim(); last !== undefined; last = lines.at(-1)?.trim()) {
    if (last && last !== "--" && !isRule(last) && !(last.length <= 150 && CLIENT_LINE.test(last))) return;
    lines.pop();
  }
}

/** Each footer goes from its first line to the end of its paragraph, so a postscript below it stays. */
function withoutFooters(lines: string[]): string[] {
  const kept: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const opening = `${line.slice(0, 120).trim()} ${lines[index + 1]?.slice(0, 80) ?? ""}`;
    const notice = NOTICE.test(opening);
    if (line.trim() && (notice || FOOTER_START.test(opening))) {
      const isHeading = line.length < 40 && !lines[index + 1]?.trim();
      const blank = lines.findIndex((next, at) => at > index + (isHeading ? 1 : 0) && !next.trim());
      const end = blank < 0 ? lines.length : blank;
      const paragraph = lines.slice(index, end).join(" ");
      if (isBoilerplate(paragraph, notice)) {
        index = end - 1;
        continue;
      }
    }
    kept.push(line);
  }
  return kept;
}

function isBoilerplate(paragraph: string, notice: boolean): boolean {
  if (paragraph.length > MAX_FOOTER_CHARACTERS || FIRST_PERSON.test(paragraph)) return false;
  return notice || FOOTER_CUES.filter((cue) => cue.test(paragraph)).length >= 2;
}

function pointsAtDetails(lines: string[], index: number): boolean {
  return lines.slice(Math.max(0, index - 10), index).some((line) => POINTS_AT_DETAILS.test(line.slice(-300)));
}

function isIntroduced(lines: string[], index: number): boolean {
  const above = lines.slice(0, index).findLast((line) => line.trim());
  return /[:：]/.test(above?.trim().at(-1) ?? "");
}

/** Walks up while lines could belong to a signature, and keeps the highest place where one could start. */
function signatureStart(lines: string[]): number {
  let start = lines.length;
  let below = 0;
  let hasContact = false;
  let hasSentence = false;
  let opensWithSentence = false;
  let nextFilled = lines.length;
  for (let index = lines.length - 1; index >= 0 && below <= MAX_SIGNATURE_LINES; index--) {
    const raw = lines[index] ?? "";
    const line = raw.trim();
    if (!line) continue;
    if (line.length > 160) break;
    const isContactCard = hasContact && !hasSentence && !pointsAtDetails(lines, index);
    // Only "-- " with its space is the standard delimiter (RFC 3676 §4.3); people type "--" between thoughts.
    if (line === "--" && !isIntroduced(lines, index) && (raw === line ? !hasSentence : !opensWithSentence))
      return index;
    if (SIGN_OFF.test(line)) return isContactCard ? Math.min(start, nextFilled + 1) : start;
    if (isRule(line)) {
      if (isContactCard && below >= 2 && !isIntroduced(lines, index)) start = index;
      continue;
    }
    const words = line.replace(/https?:\/\/\S+/g, "");
    if (SUBSTANCE.test(words)) break;
    hasContact ||= CONTACT.test(line);
    opensWithSentence = SENTENCE.test(words);
    hasSentence ||= opensWithSentence;
    below++;
    nextFilled = index;
  }
  return start;
}
