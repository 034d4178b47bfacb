import { redact } from "../../../shared/model/redact.ts";
import type { Reason } from "../../../shared/pipeline/decision.ts";
import { anyOf, isRequest, keepEnds, leavesWork, splitClauses, statesIntent } from "../sentences.ts";
import { isCourtesy } from "../strip-courtesies.ts";

const MAX_QUOTE_CHARS = 120;

const ABOUT_DELIVERY = anyOf(
  /\bwhe(?:re|n)(?:'?s)?\b.*\b(?:it|this|that|they|them|my|our|\d{3,})\b|\b(?:whereabouts|expecting|checking|left|processing|still nothing|following up|status|track\w*|ship\w*|dispatch\w*|deliver\w*|arriv\w+|receiv\w+|updates?|eta|news|progress|carrier|courier|parcel|package|order\w*|bought|purchased?|sent|posted|on (?:its|the) way|how (?:long|much longer)|check|look into|find out|come|coming|get (?:it|here)|(?:show|turn)\w* up|heard|wait\w*|delay\w*|happen\w+|going on|need (?:it|them|this)|let me know|confirmation|go(?:ne)? out)\b/,
  /哪|[时時]候|多久|[几幾][天号號]|[发發出到收][货貨]|[发發][了呀吗嗎]|物流|快[递遞]|包裹|[单單]|[状狀][态態]|[进進]度|查|看[看一下]|[确確][认認]|[送寄收]到|[寄发發]出|[没沒]到|能到|[买買]|急用|消息|更新|配送|[追跟][踪蹤]|[问問]一?下|^[请請][问問]$/,
  /いつ(?:頃|ごろ|に|来)|^(?:今|いま)?(?:いつ|どこ)|どこに|どの|どうな|届|着|[発配]送|配達|出荷|追跡|伝票|状況|ステータス|注文|購入|荷物|確認|調べ|教え|知らせ|間に合|メール|連絡が/,
);
/** The shop's record does not answer these: the parcel has come after all, or is recorded as come and has not. */
const BEYOND_THE_RECORD = anyOf(
  /\b(?:(?:says?|shows?|marked|showing|said|listed)(?: \w+){0,4} ["']?delivered|nobody|no one|compensat\w+|customers|(?:just|now|finally) (?:arrived|came|found|turned up)|found it|all good|stolen|damaged|broken|cancel\w*|refund\w*|charged|(?:don't|no longer) (?:want|need))\b|\S@\S/,
  /[签簽]收|[显顯]示.{0,3}[送妥][达達投]|[刚剛]+(?:收|到)|不用|不要了|不想要|取消|退[款货貨钱錢]|[赔賠补補][偿償]|坏|壞/,
  /配達(?:完了|済)|(?:今|先ほど|さっき)届き?(?:ました|いた)|キャンセル|補償|返金|壊れ|破損/,
);
/** Trouble with the carrier, or a wish about how the parcel comes. A tracking number settles neither. */
const FOR_THE_CARRIER = anyOf(
  /\b(?:why|customs|held|stuck|lost|return(?:ed|ing)|missed|signature|sign for|pick (?:it |them )?up|collect|neighbou?r|locker|safe place|paid (?:extra )?for (?:express|next|fast|priority)|invalid|not found|(?:(?:can|could)\b.{0,25} be|(?:do not|don't)) (?:deliver|ship|sen[dt]|dispatch)\w*)\b|(?:\bnot|n't|\bstopped) (?:been )?(?:work|updat|mov|chang|recogni)/,
  /[为為](?:什[么麼]|何)|海[关關]|清[关關]|退回|[丢丟]|查不到|[无無]效|[没沒不未]有?(?:更新|[动動])|快[递遞][柜櫃]|[驿驛]站|自[提取]|放在|[别別]发|不要[发發出]/,
  /なぜ|どうして|税関|通関|返送|紛失|不在|再配達|持ち戻|出てきません|表示され(?:ません|ない)|見つかりません|(?:更新され|動い|変わ)(?:て|り|ら)?い?(?:ません|ない)|止まっ|午前|午後|時間帯|指定|宅配ボックス|コンビニ|発送しないで/,
);
const PERSONAL =
  /\byou(?:rs?)?\b|\bi(?:'m| am) \w+ing\b|\bi (?:hate|feel|can't believe)\b|[你您]|御社|貴社|そちら|すぎ|過ぎ|真是|もう.{0,8}です/i;

const CONTENT = anyOf(
  /\b(?:thank\w*|thx|cheers|appreciat\w+|grateful|lov(?:e|es|ed|ely|ing)|great|perfect\w*|brilliant|awesome|wonderful|excellent|fantastic|amazing|happ(?:y|ier)|pleased|delighted|helpful|help(?:ed|s)|best|good|nice|fine|quick\w*|fast|work(?:s|ed|ing)|sorted|solved|resolved|fixed|arrived|came|received|got (?:it|the|my)|did the trick|all (?:i|we) need\w*|all set|makes sense|answers?|understood|noted|log(?:ged)? in|close the ticket)\b/,
  /[谢謝]|感激|辛苦|好的|好了|收到|到了|解决|解決|[满滿]意|喜[欢歡]|很[好棒快]|不[错錯]|明白|了解|知道了|正常|可以.{0,4}了|[帮幫]了|[赞讚]|耐心/,
  /ありがと|有難|感謝|[お御]礼|助かり|おかげ|無事|解決|届きました|受け取り|確認(?:でき|し|いたし)ました|承知|了解|わかりました|満足|気に入|嬉し|できました|いただき$|頂き$|お世話|ご(?:対応|連絡|返信|回答)$/,
);
/** Bad news or an arrangement, in a clause that sounds content: "it came empty", "Tuesday works". */
const NEWS = anyOf(
  /\b(?:los(?:t|ing)|ruin\w*|wast\w+|ignor\w+|break\w*|mess\w*|late|works for|(?:arrived|came) (?!today|yesterday|safe|this|on |in (?:time|perfect|good|great)|through|quick|fast|early|and|at last|now|fine|ok|\w+ly\b)\w+)/,
  /那就(?![好行没沒])|就[要选選按用]|[换換改](?:成|[为為]|一|到)|帮我(?!解决)|幫我(?!解決)/,
  /で(?:承知|了解)/,
);

/**
 * A remark that the fixed reply to an order query, or closing a thank-you, would pass over. Threats and second
 * requests come in any words, so this knows the words that belong and objects to the rest.
 */
export function findAside(sentences: string[], category: string): Reason[] {
  const strays =
    category === "thanks" ? straysFromThanks : category === "order_status" ? straysFromDelivery : null;
  const aside =
    strays &&
    sentences.find((sentence) =>
      splitClauses(sentence).some((clause) => !isCourtesy(clause) && strays(clause)),
    );
  if (!aside) return [];
  const quote = keepEnds(redact(aside), MAX_QUOTE_CHARS).replaceAll("\n", "");
  return [{ code: "aside", text: `An automatic answer would pass over this: “${quote}”` }];
}

function straysFromThanks(clause: string): boolean {
  return !CONTENT.test(clause) || statesIntent(clause) || NEWS.test(clause);
}

function straysFromDelivery(clause: string): boolean {
  if (BEYOND_THE_RECORD.test(clause) || FOR_THE_CARRIER.test(clause)) return true;
  if (statesIntent(clause) && !isRequest(clause)) return true;
  return !ABOUT_DELIVERY.test(clause) && (leavesWork(clause) || PERSONAL.test(clause));
}
