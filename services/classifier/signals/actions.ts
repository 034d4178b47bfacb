import { anyOf } from "../sentences.ts";

export interface Action {
  named: RegExp;
  asked: RegExp;
  /** All that the asking clause may hold beside manners and an order number. Any other word may narrow it. */
  wording: RegExp;
  /** Anywhere in the message, makes the request one for less than the whole. */
  partial: RegExp;
}

const ASKING = String.raw`(?:^|\b(?:please|pls|plz|kindly|just|(?:can|could|would|will) (?:you|u)|(?:like|want|need|ask|asking) you to|able to|(?:appreciate it|grateful) if you could) )(?:please |kindly |just |go ahead and )?`;
const WANTING = String.raw`\b(?:want|need|(?:'d|would) (?:\w+ )?(?:like|appreciate)|wish|request(?:ing)?|asking for|decided|(?:can|could|may) (?:i|we) (?:please )?(?:get|have|request)|possible(?= to (?:get|have)\b.* for (?:my )?order)|writing(?= to (?:request|ask)))`;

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
  wording: anyOf(
    /\b(?:(?:back )?(?:to|on|onto|via|using) (?:my|the) (?:original|same) (?:payment method|method of payment|form of payment|payment|card)|(?:back )?to my (?:credit |debit )?card|money back|return my money|refund(?:ed)?|reimbursed?|full|fully|complete|whole|entire|amount|payment|issue|process|give|send|arrange|make|receive|return|purchase|items?|product|recent|last|latest|them)\b/,
    /原路|到?原(?:来的|來的|本的)?(?:支付|付款)(?:[账帳][户戶]|方式)|全[额額]|全部|整[单單]|退[货貨]并?|退[款钱錢费費还還回掉]?|[货貨]?款[项項]?|[钱錢]/,
    /元の(?:お?支払い?方法|カード)[にへ]|全額|返品(?:して|と|・|のうえ|の上)|返金|払い?戻し?|(?:お金|代金)を?(?:返し)?|求め/,
  ),
  partial: anyOf(
    /\b(?:missing|one (?:is|was|has|had|came|arrived)|the (?:first|second|third|other|extra) (?!time|day|use|wash|week)\w+|(?<!not |n't )(?:is|are|was|were) (?:great|good|lovely|perfect)|the \w+ ones?|everything else|too much|quid|(?:charged|billed|paid)\b[^.!?\n]{0,25}\b(?:twice|again|extra|too much)|(?:over|double)[- ]?(?:charg|bill|pa[iy])\w+|duplicate|fees?|coupon|discount|promo|price|already (?:got|had|received|refunded))\b/,
    /\b(?:two|three|four|five|[2-9]) (?!(?:business |working )?(?:minute|hour|day|week|month|time|use|wash|size)(?:e?s)?\b)[a-z]/,
    /[别別]的都|[了有][一两兩二三\d][个個件只]|[\d一二三][個枚点つ本]|少[发發了寄]|漏[发發寄]|缺[少了件]|多[扣收付]|重[复複]|[两兩]次|[优優]惠|降[价價]|足り|不足|欠品|入って(?:い|おり)(?:ま|な)|二重|重複|クーポン|割引/,
    /\b(?:partial\w*|partly|part of|half|percent|portion|pro-?rat\w+|the difference|the rest|one of|two of|some of|except|minus|keep(?:ing)? (?:the|one)|others? (?:\w+ )?(?:is|are|was|were) (?:fine|ok))\b|\d ?%|[$€£¥] ?\d|\d ?(?:[$€£]|usd|eur|gbp|dollars?|euros?|pounds?|bucks|yen)\b|\b(?:usd|eur|gbp) ?\d/,
    /\b(?:only|just) (?:for|the|one|refund the)\b|\brefund\w*\b[^.!?\n]{0,40}\bonly\b|\brefund\w* (?:me |us )?(?:for |of |on )?(?:the |my )?(?:shipping|delivery|postage|tax|fee|duplicate|extra|second|one |\d+\.\d\d)|\brefund\w* (?:me |us )?(?:for |of |on )?(?:the|one|\d) (?!(?:full|whole|entire|total|order|money|payment|purchase)\b)[\w ]{1,30} (?:from|in) (?:my |the |this )?order\b/,
    /部分|一半|差[价價额額]|[运運邮郵][输輸]?[费費]|其中|只退|仅退(?!款)|僅退(?!款)|只要退|有一[个個件只]|其[他余餘]|[\d十百千] ?[元块塊円]|美元|[里裡中]的.{1,10}退/,
    /一部|半額|差額|送料|のうち|(?<!いた)だけ|のみ|[の個点]分[をの]|片方|[いの]方(?!法)|残り|ドル/,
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
  wording: anyOf(
    /\b(?:(?:at|from) the end of (?:the|this|my)(?: current)?(?: billing)? (?:period|cycle|term|month)|cancel(?:l?ed|lation)?|unsubscribe|terminate|discontinue|end|stop|(?:turn|switch) off|disable|(?:auto(?:matic)?[- ]?)?renew(?:al)?|subscription|membership|plan|contract|monthly|annual|yearly|paid|pro|premium|basic|plus|current|decided|effective|from)\b/,
    /取消|退[订訂]|解[约約]|关闭|關閉|停止|终止|終止|[停关關]?掉|自[动動]|[续續][费費订訂约約]|[订訂][阅閱]|[会會][员員]|套餐|方案|服[务務]|包[月年]|[月年]度|高[级級]|[决決]定/,
    /解約|キャンセル|退会|停止|解除|終了|自動更新|サブスク(?:リプション)?|プラン|メンバーシップ|会員|契約|定期(?:便|購[入読])|購読|有料|月額|年[間額]|プレミアム/,
  ),
  partial: anyOf(
    /\b(?:one of|some of|add-?ons?|seats?|pause|downgrade|skip|temporar\w+|except|but keep|only the|just the|newsletter|mailing list|(?:after|in|on|from|until) (?:\d|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b|(?:two|three|six) months))/,
    /其中|暂停|暫停|降级|降級|只取消|保留|\d+ ?月/,
    /一部|のうち|(?<!いた)だけ|のみ|一時|休止|オプション|メルマガ|メールマガジン/,
  ),
};
