import { anyOf, splitSentences } from "../sentences.ts";

/** How a message speaks of an action. Only `asked` lets the action run with no person. */
export type Stance = "asked" | "negated" | "conditional" | "partial" | "mentioned" | "absent";

export interface Action {
  named: RegExp;
  asked: RegExp;
  /** Anywhere in the message, makes the request one for less than the whole. */
  partial: RegExp;
}

const ASKING = String.raw`(?:^|\b(?:please|pls|plz|kindly|just|(?:can|could|would|will) (?:you|u)|(?:like|want|need|ask|asking) you to|(?:appreciate it|grateful) if you could) )(?:please |kindly |just |go ahead and )?`;
const WANTING = String.raw`\b(?:want|need|(?:'d|would) (?:\w+ )?(?:like|appreciate)|wish|request(?:ing)?|asking for|decided|(?:can|could|may) (?:i|we) (?:please )?(?:get|have))`;

export const REFUND: Action = {
  named: anyOf(
    /\brefund|\breimburs|\bmoney back\b|\b(?:return|send back) my money\b/,
    /退款|退[钱錢费費]|退[还還回].{0,4}[款钱錢]|[款钱錢].{0,5}退/,
    /返金|払い?戻|(?:お金|代金)を返/,
  ),
  asked: anyOf(
    new RegExp(
      String.raw`${ASKING}(?:(?:fully )?refund(?: (?:me|us|my|our|it|this|that|the|order|please|pls|request|for|in full)\b| ?#?\d|\W*$)|reimburse |(?:issue|process|give|send|arrange|make) (?:me |us )?(?:a|the|my) (?:full )?(?:refund|money back)|return my money)`,
    ),
    new RegExp(
      String.raw`${WANTING} (?:to (?:get|have|request|ask for|receive|be) |to (?:return|send) [\w #]{1,30} (?:for|and get|and receive|and be) )?(?:a |my |the |our )?(?:full |complete )?(?:refund(?:ed)?\b|money back)|${WANTING} (?:it|this|(?:my |the )?order(?: #?[\w-]+)?) (?:to be )?(?:fully )?refunded`,
    ),
    /\b(?:refund|money back),? (?:please|pls)\W*$/,
    /(?:(?:请|請)(?![问問])|麻[烦煩]|[帮幫给給]我|我要|我想|想要|要求|希望|申[请請]|需要)[^,。?]{0,22}(?:退款|退[钱錢费費还還]|[款钱錢].{0,5}退)|^(?:[订訂][单單]号? ?#?[\w-]+ ?)?退[款钱錢][吧。!]*$/,
    /(?:返金|払い?戻し)(?:の?(?:手続き?|処理|対応))?(?:を|で|の)?(?:して(?:ください|下さい|ほしい|欲しい|いただ[きけ]|頂[きけ]|もら[いえ])|お願い|希望|依頼|求め|申請し(?:ます|たい)|ください|願い)|(?:払い戻|(?:お金|代金)を返)して(?:ください|ほしい)/,
  ),
  partial: anyOf(
    /\b(?:partial\w*|partly|part of|half|percent|portion|pro-?rat\w+|the difference|the rest|one of|two of|some of|except|minus|keep(?:ing)? (?:the|one)|others? (?:\w+ )?(?:is|are|was|were) (?:fine|ok))\b|\d ?%|[$€£¥] ?\d|\d ?(?:[$€£]|usd|eur|gbp|dollars?|euros?|pounds?|bucks|yen)\b|\b(?:usd|eur|gbp) ?\d/,
    /\b(?:only|just) (?:for|the|one|refund the)\b|\brefund\w*\b[^.!?\n]{0,40}\bonly\b|\brefund\w* (?:me |us )?(?:for |of |on )?(?:the |my )?(?:shipping|delivery|postage|tax|fee|duplicate|extra|second|one |\d+\.\d\d)|\brefund\w* (?:me |us )?(?:for |of |on )?(?:the|one|\d) (?!(?:full|whole|entire|total|order|money|payment|purchase)\b)[\w ]{1,30} (?:from|in) (?:my |the |this )?order\b/,
    /部分|一半|差[价價额額]|[运運邮郵][费費]|其中|只退|仅退(?!款)|僅退(?!款)|只要退|有一[个個件只]|其[他余餘]|[\d十百千] ?[元块塊円]|美元|[里裡中]的.{1,10}退/,
    /一部|半額|差額|送料|のうち|だけ|のみ|[の個点]分[をの]|片方|残り|ドル/,
  ),
};

export const CANCELLATION: Action = {
  named: anyOf(
    /\bcancel|\bunsubscribe|\b(?:terminate|discontinue|end|stop|turn off|switch off|disable)\b[^.!?\n]{0,25}\b(?:subscription|membership|plan|contract|(?:auto-?)?renew\w*)/,
    /取消|退[订訂]|解[约約]|(?:关闭|關閉|停止|终止|終止|停掉).{0,8}(?:[续續][费費订訂约約]|[订訂][阅閱]|[会會][员員])|[续續][费費订訂约約].{0,2}[关關停]/,
    /キャンセル|退会|(?:更新|定期便|定期購[入読]|契約|購読)を?(?:停止|解除|終了)/,
  ),
  asked: anyOf(
    new RegExp(
      String.raw`(?:${ASKING}|${WANTING} to |\bwriting to |\b(?:can|could|may) (?:i|we) please )(?:cancel|unsubscribe|terminate|discontinue|end|stop|turn off|switch off|disable)\b|${WANTING} (?:my|our|the) [\w ]{1,25} cancell?ed`,
    ),
    /(?:(?:请|請)(?![问問])|麻[烦煩]|[帮幫给給]我|我要|我想|想要|要求|希望|申[请請]|[决決]定)[^,。?]{0,22}(?:取消|退[订訂]|解[约約]|关闭|關閉|停止|终止|終止|[停关關]掉)|^(?:取消[订訂][阅閱]|退[订訂])[。!]*$/,
    /(?:解約|キャンセル|退会|停止|解除|終了)(?:の?(?:手続き?|処理))?(?:を|で)?(?:して(?:ください|下さい|ほしい|欲しい|いただ[きけ]|もら[いえ])|したい|したく(?!な|あり)|します|いたします|させて|お願い|希望)/,
  ),
  partial: anyOf(
    /\b(?:one of|some of|add-?ons?|seats?|pause|downgrade|skip|temporar\w+|except|but keep|only the|just the|newsletter|mailing list|(?:after|in|on|from|until) (?:\d|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b|(?:two|three|six) months))/,
    /其中|暂停|暫停|降级|降級|只取消|保留|\d+ ?月/,
    /一部|のうち|だけ|のみ|一時|休止|オプション|メルマガ|メールマガジン/,
  ),
};

const CLAUSE_BREAK =
  /[,;:、]| - |\b(?:so|because|but|since|as(?= (?:it|the|i|they)\b)|and(?= (?:i|we|please|would)\b))\b|ので|ため|(?<=ではなく)/i;
const NEGATION = anyOf(
  /\b(?:no|not|never|neither|nor|without|dont|cant|wont|didnt|doesnt|cannot|rather than|instead of|last thing)\b|n't\b/,
  /不(?!好意思|合|了|能用)|别|別|无需|無需|勿|没|沒|未/,
  /(?:返金|戻し|解約|キャンセル|退会).*(?:ない|なく|ません(?!か|でしょうか)|不要|結構|せず|無用|やめ)/,
);
/** A "do not" that a comma or a line break has parted from its verb, or that stands alone. */
const DANGLING_NEGATION = /\b(?:do not|don'?t|never|must not|mustn't)(?: ever)?\s*(?:[,.!:\n]|$)/i;
/** Someone else's words, or a request for another day. */
const NOT_NOW =
  /\b(?:said|says|told|wrote|suggested|next (?:week|month)|in \w+ (?:days|weeks))\b|[说說]|下[周週个個]|と言|来[週月]/i;
const POLITE_IF =
  /\bif (?:at all )?possible\b|\bif you (?:could|would|don't mind)\b|\bif you need (?:any|more)\w*|\bif that's (?:ok|okay|alright)\b|(?:如果)?(?:可以|方便)的[话話]|(?:もし)?(?:可能であれば|可能なら|できれば|よろしければ)|(?:いただ|頂)け(?:れば|たら)|しなければ(?=な)/gi;
const CONDITION = anyOf(
  /\b(?:if|unless|otherwise|in case|provided|providing|as long as|assuming|depending|whether|either|until|failing that|should (?:it|you|the|this|that|there)|only (?:when|after|once)|(?:once|after|when) (?:you|it(?:'s| is| has)|i(?:'ve| have))|before (?:you|i|we|doing)|might|maybe|perhaps|thinking (?:of|about)|considering|not sure|not yet|later|prefer|instead|alternatively)\b/,
  /\b(?:refund|back|cancel)\w*\b[^.!?\n]*\bor\b|\bor\b[^.!?\n]*\b(?:refund|cancel|money back)|(?:^|[.!?\n] ?)or\b|\b(?:store credit|voucher|gift card|iban|(?:different|another|new|other|this|friend's) (?:card|account|bank)|to my paypal)\b/,
  /如果|要是|假如|若|除非|否则|否則|不然|的[话話]|万一|萬一|或|要么|要麼|还是.{0,8}\?|考虑|考慮|可能|再退|才退|(?:另一|其他|别的|別的|新的)[张張个個]?(?:卡|[账帳][户戶号號]|银行)/,
  /もし|場合|なら(?![なず])|[れえ]ば|たら(?![^。\n]*(?:ました|でした|です[。が]))|ようで|次第|または|もしくは|あるいは|それとも|か(?:交換|返金)|(?:交換|返金)か|検討|かもしれ|迷って|別の(?:カード|口座)/,
);
const ENQUIRY = anyOf(
  /\b(?:how|what|when|where|why|polic(?:y|ies)|eligible|status|update on|already|asked|requested)\b/,
  /怎[么麼样樣]|如何|什[么麼]|多久|[几幾]天|政策|规定|規定|流程|条件|條件|[进進]度|到[账帳]|是否|了解|知道|[咨諮][询詢]|查|已[经經]/,
  /方法|いつ|どう(?!か|ぞ)|ポリシー|規定|条件|状況|(?:依頼|お願い|申請|希望)(?:を)?(?:した|しました|していた|済)/,
);
const OTHER_REMEDY =
  /\b(?:replac\w+|exchang\w+|repair\w*|swap)\b|[换換]货|換貨|更[换換]|[补補][发發寄]|[维維]修|交換|修理|代替/i;
const REMEDY_DECLINED = /\b(?:no|not|dont)\b|n't\b|不用|不要|不需要|ではなく|結構/i;

/** Takes `plainText`. An action counts as asked for only in a known wording, with nothing that qualifies it. */
export function readStance(text: string, action: Action): Stance {
  const sentences = splitSentences(text);
  const clauses = sentences
    .flatMap((sentence) => sentence.split(CLAUSE_BREAK))
    .map((clause) => clause.trim());
  const naming = clauses.filter((clause) => action.named.test(clause));
  if (naming.length === 0) return "absent";

  const whole = sentences.join("\n").replace(POLITE_IF, "");
  const wantsRemedy = clauses.some((clause) => OTHER_REMEDY.test(clause) && !REMEDY_DECLINED.test(clause));
  if (
    DANGLING_NEGATION.test(text) ||
    naming.some((clause) => NEGATION.test(clause.replace(/能不能|可不可以/, "")))
  )
    return "negated";
  if (CONDITION.test(whole) || wantsRemedy) return "conditional";
  if (sentences.some((sentence) => action.named.test(sentence) && NOT_NOW.test(sentence))) return "mentioned";
  if (action.partial.test(whole)) return "partial";
  return naming.some((clause) => action.asked.test(clause)) && !naming.some((clause) => ENQUIRY.test(clause))
    ? "asked"
    : "mentioned";
}
