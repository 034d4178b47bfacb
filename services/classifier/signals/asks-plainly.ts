import { anyOf, isRequest, plainText, splitClauses, splitSentences, statesIntent } from "../sentences.ts";
import { isCourtesy, stripCourtesies } from "../strip-courtesies.ts";
import type { Action } from "./actions.ts";

/** A longer message has room for a qualification that no rule would notice. */
const MAX_PLAIN_CHARS = 3000;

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
  /\bif (?:at all )?possible\b|\bif you (?:could|would|don't mind)\b|\bif there(?:'s| is) anything|\bif you (?:need|require) (?:any|more|further)\w*|\bif that's (?:ok|okay|alright)\b|(?:如果)?(?:可以|方便)的[话話]|(?:もし)?(?:可能であれば|可能なら|できれば|よろしければ)|(?:いただ|頂)け(?:れば|たら)|しなければ(?=な)/gi;
const CONDITION = anyOf(
  /\b(?:if|unless|otherwise|in case|provided|providing|as long as|assuming|depending|whether|either|until|failing that|should (?:it|you|the|this|that|there)|only (?:when|after|once)|(?:once|after|when) (?:you|it(?:'s| is| has)(?! done)|i(?:'ve| have))|before (?:you|i|we|doing)|might|maybe|perhaps|thinking (?:of|about)|considering|not sure|not yet|later|prefer|instead|alternatively)\b/,
  /\b(?:refund|back|cancel)\w*\b[^.!?\n]*\bor\b|\bor\b[^.!?\n]*\b(?:refund|cancel|money back)|(?:^|[.!?\n] ?)or\b|\b(?:store credit|voucher|gift card|iban|(?:different|another|new|other|this|friend's) (?:card|account|bank)|to my paypal)\b/,
  /如果|要是|假如|若|除非|否则|否則|不然|的[话話]|万一|萬一|或|要么|要麼|还是.{0,8}\?|考虑|考慮|可能|再退|才退|(?:另一|其他|别的|別的|新的)[张張个個]?(?:卡|[账帳][户戶号號]|银行)/,
  /もし|場合|なら(?![なず])|[れえ]ば|たら(?![^。\n]*(?:ました|でした|です[。が]))|ようで|次第|または|もしくは|あるいは|それとも|か(?:交換|返金)|(?:交換|返金)か|検討|かもしれ|迷って|別の(?:カード|口座)/,
);
const ENQUIRY = anyOf(
  /\b(?:how|what|when|where|why|polic(?:y|ies)|eligible|status|update on|already|asked|requested)\b|^refund\b(?!.*\b(?:please|pls)\b).*\?/,
  /怎[么麼样樣]|如何|什[么麼]|多久|[几幾]天|政策|规定|規定|流程|条件|條件|[进進]度|到[账帳]|是否|了解|知道|[咨諮][询詢]|查|已[经經]|(?:要|想|希望).*[吗嗎]/,
  /方法|いつ|どう(?!か|ぞ)|ポリシー|規定|条件|状況|(?:依頼|お願い|申請|希望)(?:を)?(?:した(?![いく])|しました|していた|済)/,
);
const OTHER_REMEDY =
  /\b(?:replac\w+|exchang\w+|repair\w*|swap)\b|[换換]货|換貨|更[换換]|[补補][发發寄]|[维維]修|交換|修理|代替/i;
const REMEDY_DECLINED = /\b(?:no|not|dont)\b|n't\b|不用|不要|不需要|ではなく|結構/i;

const MANNERS = anyOf(
  /\b(?:i(?:'d|'m|'ve)?|we(?:'d|'re)?|am|are|me|us|my|our|you|u|a|an|the|this|that|it|to|for|of|on|in|be|can|could|would|will(?= you)|may(?= i\b| we\b)|and(?= get| receive| refund| cancel)|please|pls|plz|kindly|just|really|therefore|now|today|asap|immediately|right away|as soon as (?:possible|you can)|at your earliest convenience|go ahead|like|want|need|wish|request(?:ing)?|ask(?:ing)?|writing|get|have|appreciate|grateful|possible|able|order|number|no\.|id)(?![\w'])/,
  /能不能|可不可以|能否|可以(?=[帮幫给給为為])|能(?=[帮幫给給为為])|请|請|麻[烦煩]|[帮幫]忙?|[协協]助|[给給为為把将將对對]|我[们們]?|[你您][们們]?|想要?|需?要求?|希望能?[够夠]?|申[请請]|[办辦处處]理|[进進]行|手[续續]|[尽盡儘]快|直接|立即|故|因此|所以|特此|[现現]在?|[订訂][单單](?:[编編]?[号號][码碼]?)?|[这這][个個笔筆]?|一下|的|[吧吗嗎]/,
  /(?:について|に?つきまして)は?|ですが|の件|注文(?:番号)?|こちら|先日|手続き?|処理|対応|願い|希望|依頼|申請|申し上げ|(?:いただ|頂)[きけ]|もら[いえ]|ください|下さい|ほしい|欲しい|でき|いたし|致し|させて|でしょう|(?:ません|ない)(?=か|でしょう|ですか)|ます|です|たい|たく|連絡|(?<=連絡(?:いたし|致し|し|させて(?:いただ|頂)き))ました|(?:思い|存じ)(?=ます)|幸い|助かり|早急に|至急|して|し|[をのでごおとか]/,
);
const ORDER_NUMBER =
  /(?<=(?:order|number|no\.|#|[单單号號]|注文) ?)[a-z-]{0,6}\d[\w-]*|\b[a-z-]{0,6}\d{4}[\w-]*/gi;

/**
 * Why the customer asks. Faults come in any words, so a reason is known by its grammar: a statement of what is or
 * was. A condition or a command opens or ends in another way.
 */
const REASON = anyOf(
  /^(?:(?:unfortunately|sadly|i'm afraid|i am afraid) )?(?:the|my|our|it|they|these|this(?! is (?!not|too|broken|faulty))|there|both|order|items?|product|parcel|package)\b.*(?:\b(?:is|are|was|were|has|have|had|does|do|did|came|broke|fell|tore|went|got|feel|look|smell|leaks?|faulty|broken|defective|\w{3,}ed)\b|n't|'s|\ws \w)/,
  /^(?:i|we)(?:'ve|'m|'re| have| am| are| had)? (?:\w+ly |just )?(?:received|ordered|bought|purchased|placed|got|found|opened|tried|returned|moving|refer to|changed (?:my|our) minds?|no longer|(?:not|un) ?(?:happy|satisfied)|can(?:'?t|not) (?:use|wear|afford)|(?:do not|don'?t|did not|didn'?t|hardly|rarely|never) (?:really )?(?:like|need|want|use|receive|get)d?|(?:have ?n[o']t|not) (?:received|used)|writing (?:about|regarding|to you about))\b/,
  /^(?:i|we)(?:'d| would) like to return\b|^you (?:sent|shipped|delivered)\b|^(?:(?:arrived|came|totally|completely) )?(?:broken|damaged|defective|faulty|smashed|not (?:what i (?:expected|ordered|wanted)|as described)|wrong \w+(?: delivered| sent)?|too \w+|(?:does ?n[o']?t|did ?n[o']?t) (?:work|fit))\W*$/,
  /^[^\u3041-\u3096]*(?:[不没沒很太有了坏壞碎裂破漏错錯]|一直|[严嚴]重|收到|到[货貨]|[买買]|下[单單]|瑕疵|[质質品]量|色差|味道|退[货貨掉]|^原因)[^\u3041-\u3096]*$/,
  /(?:ました|でした|ません|です|(?:てい|ており|あり|違い|異なり|落ち|漏れ)ます)が?[。!]*$|(?:ので|ため|ており|ていて|くて|なく|[わかえれ]ず)$|^(?:お?手続き?|処理)を?お願い/,
);
/** The few words that turn a statement into a plan, a change of mind, or someone else's say. */
const TURN = anyOf(
  /\b(?:will|shall|should|must|may|needs? to|has to|going to|tomorrow|(?:by|before) (?:the end|next|then|\w+day)|again|though|actually|now|after all|anyway|wait|keeping|keep it|fine|ok(?:ay)?|fixed|works(?! (?:badly|poorly))|usable|found it(?=\W*$)|gone away|resolved|sorted|(?:just|finally) (?:arrived|came|come)|turned up|showed up|the return|you(?! sent| shipped| delivered)|subject|allowed|limit|system|assistant|approved|authori[sz]ed|verified|money|wife|husband)\b/,
  /一旦|只要|[之以]前|[之以][后後][。!]|明天|[周週][一二三四五六日末]|月底|[你您][们們](?![发發寄家店的])|好了|[没沒]事|找到|免了|不必|不急|玩笑|[又再等留才]|先(?![日週月])|[暂暫]|本[来來]|[赔賠]/,
  /明日|までに|以降|後[でに]|いや|やはり|直[りっ]|[てで]から(?!.*(?:ました|でした|ません))|なんて|構いません|結構|大丈夫|冗談|ポイント|口座|ことにし/,
);
/** A statement about these is no reason. It is a second matter, or a sign that the money would go astray. */
const OTHER_MATTER = anyOf(
  /\b(?:bank|card|visa|mastercard|amex|paypal|account|address|password|log ?in|invoice|e-?mail|message|someone|somebody|rude)\b/,
  /[银銀]行|信用卡|[储儲]蓄卡|支付[宝寶]|微信|[账帳][号號户戶]|地址|密[码碼]|登[录錄入]|[发發]票|[邮郵]件|[别別]人|[态態]度/,
  /カード|銀行|アカウント|住所|引っ?越|パスワード|ログイン|領収|請求書|メール|誰か|態度/,
);
/** Under the subject "Refund for order 1001", what has not come may be the money. */
const AWAITED =
  /(?:\b(?:not|never|nothing)|n't)\b.{0,15}\b(?:receiv|arriv|c[ao]me|got|show)|[没沒未].{0,2}[收到]|まだ|届いて|届きません/i;
/** Asks for nothing beyond the action itself. */
const ASKS_THE_SAME = /\breturn\b|退[货貨掉]|返品|不想要|不需要|想像|想象|^(?:お?手続き?|処理)を?お願い/i;
const ASKS_CONFIRMATION =
  /^(?:please )?(?:confirm|let me know)(?: (?:this|it|by email|once (?:it's |it is )?done))?\W*$/i;

/**
 * Every clause of the message must be understood: the request in a known wording, an order number,
 * or a reason. There are too many ways to qualify a request for a list of them to guard money alone.
 */
export function asksPlainly(subject: string, messages: string[], action: Action): boolean {
  const body = messages.join("\n\n");
  if (body.length > MAX_PLAIN_CHARS) return false;
  const text = plainText(`${subject}\n\n${body}`).trim();
  if (!action.named.test(text) || isQualified(text, action)) return false;
  // A subject such as "Refund" only names a topic. One that names the order can speak for a silent body.
  const subjectAsks =
    !action.named.test(plainText(body)) &&
    /\d/.test(plainText(subject)) &&
    !text.includes("?") &&
    !AWAITED.test(text);
  const clauses = [...(subjectAsks ? [plainText(subject)] : []), ...messages.flatMap(stripCourtesies)]
    .flatMap((sentence) =>
      splitClauses(sentence.replace(POLITE_IF, (words) => (/you could/i.test(words) ? "please" : ""))),
    )
    .flatMap((clause) =>
      action.named.test(clause) ? clause.split(/(?<!go ahead) and (?!get\b|receive\b|#?\d)/i) : clause,
    );
  const naming = clauses.filter((clause) => action.named.test(clause));
  const understood = (clause: string): boolean =>
    action.named.test(clause) ? holdsOnly(action, clause) : isBackground(clause);
  return naming.some((clause) => action.asked.test(clause)) && clauses.every(understood);
}

function isQualified(text: string, action: Action): boolean {
  const sentences = splitSentences(text);
  const clauses = sentences.flatMap(splitClauses);
  const naming = clauses.filter((clause) => action.named.test(clause));
  const whole = sentences.join("\n").replace(POLITE_IF, "");
  return (
    DANGLING_NEGATION.test(text) ||
    naming.some(
      (clause) =>
        NEGATION.test(
          clause.replace(/能不能|可不可以|order no\b|(?<=いただけ|もらえ)ない(?=でしょうか|ですか)/i, ""),
        ) || ENQUIRY.test(clause),
    ) ||
    CONDITION.test(whole) ||
    clauses.some((clause) => OTHER_REMEDY.test(clause) && !REMEDY_DECLINED.test(clause)) ||
    sentences.some((sentence) => action.named.test(sentence) && NOT_NOW.test(sentence)) ||
    action.partial.test(whole)
  );
}

function holdsOnly({ wording }: Action, clause: string): boolean {
  // A second number would be an amount.
  if (new Set(clause.match(ORDER_NUMBER)).size > 1) return false;
  const known = new RegExp(anyOf(wording, MANNERS), "gi");
  return !/[\p{L}\p{N}]/u.test(clause.replace(ORDER_NUMBER, " ").replace(known, ""));
}

function isBackground(clause: string): boolean {
  if (isCourtesy(clause) || ASKS_CONFIRMATION.test(clause)) return true;
  if (OTHER_REMEDY.test(clause)) return REMEDY_DECLINED.test(clause);
  const asks = isRequest(clause) && !ASKS_THE_SAME.test(clause);
  return (
    REASON.test(clause) && !asks && !statesIntent(clause) && !TURN.test(clause) && !OTHER_MATTER.test(clause)
  );
}
