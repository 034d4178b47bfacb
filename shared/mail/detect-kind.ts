import { isNoReplyAddress } from "./addresses.ts";
import {
  detectReport,
  hasNullReturnPath,
  isGenerated,
  type Evidence,
  type Verdict,
} from "./detect-report.ts";
import type { Sender } from "./identify-customer.ts";
import { OWN_MAIL_HEADER } from "./mail.ts";

// X-Auto-Response-Suppress is not here: Exchange puts it on people's mail to distribution lists.
const AUTO_REPLY_HEADERS = [
  "x-autoreply",
  "x-autorespond",
  "x-autoresponder",
  "x-auto-reply",
  "x-autoreply-from",
  "x-mail-autoreply",
  "x-qq-auto-reply",
  "x-vacation",
];
const AUTO_REPLY_TITLES =
  "auto(?:matic|mated)?[ -]?(?:reply|respons[e]?|responder|answer)|out of (?:the )?office (?:auto ?)?reply|" +
  "automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|resposta automática|" +
  "risposta automatica|automatisch antwoord|automatiskt? svar|autosvar|automaattinen vastaus|" +
  "odpowiedź automatyczna|automatická odpověď|automatikus válasz|otomatik yanıt|автоматический ответ|автоответ|" +
  "自动[回答]复|自動回[覆復]|自動(?:返信|応答)(?:メール)?|不在通知|자동 ?(?:회신|응답)";
// As a tag only: "Automatic reply is broken on my account" is a person's subject.
const AUTO_REPLY_SUBJECT = new RegExp(
  `^(?:\\[[^\\]]{0,30}\\] ?)?(?:${AUTO_REPLY_TITLES}) ?(?:[:：]|$|re:)|[[【(（](?:${AUTO_REPLY_TITLES})[\\]】)）]|^\\S{0,8}自动回复[:：]|^auto: .* is out of the office|^out of (?:the )?office[: -]+re:|^\\[request received\\]`,
  "i",
);
const ABSENCE_SUBJECT =
  /^(?:out of (?:the )?office|ooo\b|away\b|on (?:vacation|holiday|leave)|vacation|abwesen|absen[ct]|ausente|fuera de la oficina|fuori (?:sede|ufficio)|afwezig|不在|休暇|休假|부재)/i;

const ABSENT =
  /\bI(?:['’]m| am| will be|['’]ll be) (?:currently |now |presently )?(?:out of (?:the )?office|away|on (?:\w+ )?(?:leave|vacation|holiday)|travell?ing)|\bour offices? (?:is|are|will be) closed|\b(?:is|am) no longer (?:with|employed|working)|nicht im büro|außer haus|\bbin [^.]{0,50}(?:abwesend|im urlaub)|je (?:suis|serai) (?:actuellement )?(?:absent|en congé)|(?:estoy|estaré|encuentro) (?:actualmente )?(?:fuera|ausente|de vacaciones)|(?:estou|estarei) (?:ausente|de férias|fora)|(?:sono|sarò) (?:assente|fuori|in ferie)|\bben [^.]{0,40}afwezig|в отпуске|不在(?:に|と|で)|休暇(?:中|を)|休業|出張中|休假|不在办公室|不在辦公室|出差|부재 ?중|휴가/i;
const DEFERS =
  /(?:respond|reply|answer|get back)[^.]{0,60}(?:return|\bback\b)|(?:limited|no) access to (?:my )?e-?mail|(?:urgent|immediate|emergenc|in my absence|meantime)[^.]{0,80}(?:contact|call|reach|e-?mail|write)|contact[^.]{0,80}(?:urgent|in my absence)|dringenden fällen|nach meiner rückkehr|nicht weitergeleitet|cas d['’]urgence|(?:à|dès) mon retour|(?:asuntos?|casos?|assuntos?) urgentes?|mi (?:regreso|vuelta)|meu retorno|urgenz[ae]|mio rientro|dringende zaken|срочным вопросам|お?急ぎの|緊急の|(?:戻り次第|以降に?|復帰後)[^。]{0,20}(?:返信|ご連絡|対応)|[如若]有?[^。]{0,4}(?:[紧緊]急|急事)|[尽儘盡]快[^。]{0,6}回[复覆]|回[来來][后後]|급한|복귀/i;
const THANKS_FOR_MAIL =
  /^[^.]{0,30}(?:thanks?(?: you)? for your (?:e-?mail|message)|vielen dank für ihre|merci (?:de|pour) votre|gracias por su)/i;
const RETURNS = /\b(?:until|till|back (?:on|in)|return(?:ing)? (?:on|to the office))\b/i;
const ONLY_ABSENCE = /^(?:\w+, )?I(?:(?!\b(?:so|but|please|because)\b)[^.]){0,120}\.?[^.]{0,40}$/i;
const REFERRAL = /\b(?:for|if you (?:need|have)) [^.]{0,60}(?:contact|call|e-?mail|write to) (?!me\b)/gi;
const DECLARES =
  /(?:^|[.!*] ?)this (?:is an? (?:auto(?:matic(?:ally)?|mated)?)[ -]?(?:generated )?(?:reply|response|message|e-?mail|acknowledge?ment|notification)|(?:e-?mail|message) (?:was|is|has been) (?:automatically generated|(?:generated|sent) automatically))(?: ?[.,:!*]| to | from |$)|dies ist eine automatisch|ceci est (?:un message|une réponse) automatique|est[ae] es una? (?:respuesta|mensaje) automátic|(?:この|本)メールは[^。]{0,30}自動(?:的に|で)?(?:返信|送信|配信|応答)|(?:这是|這是|此为|[本此][邮郵]件[为為由是])[^。]{0,20}自[动動](?:回[复覆]|[发發]送)/i;
const RECEIVED =
  /\b(?:we(?:['’]ve| have)? received your (?:request|message|e-?mail|[ei]nquiry|ticket)|your (?:support )?(?:request|ticket|case|[ei]nquiry|message)[^.]{0,40} (?:has been|was) (?:received|created|logged|opened|submitted)|(?:ticket|case)[^.]{0,30} has been (?:created|opened))|ihre anfrage[^.]{0,40}(?:erhalten|eingegangen)|bien reçu votre (?:demande|message)|hemos recibido (?:su|tu) (?:solicitud|mensaje|consulta)|お問い?合わ?せを[^。]{0,10}(?:受け付け|受付|承り)|(?:已经?|已經)收到您的|您的[^。]{0,10}已(?:收到|创建|受理)/i;
const WILL_ANSWER =
  /(?:will|['’]ll) (?:be in touch|get back|respond|reply|review|be review)|being reviewed|business (?:day|hour)|(?:ticket|case|reference) (?:id|number)|schnellstmöglich|in kürze|(?:meilleurs|brefs) délais|lo antes posible|en breve|担当者?(?:より|から)|営業日|[尽儘盡]快|工作日/i;
/** Somebody wants something. Taking them for a robot would lose them, so wording alone no longer decides. */
const ASKS =
  /[?？](?!\w)|\b(?:refund\w*|cancel\w*|my (?:order|parcel|package|account|subscription|delivery|invoice|card|money)|order (?:#|no|number|\d)|deliver\w*|parcel|ship\w*|charged|I (?:need|want|would like|ordered|got|received)|(?:can|could) you|call me|locked out|log ?in|password|still (?:waiting|not)|broken|bestellung|lieferung|paket|commande|colis|pedido|paquete|ordine)\b|订单|訂單|退[款货貨]|[发發][货貨]|快递|包裹|注文|返[金品]|配[送達]|荷物|登[录錄]|ログイン|キャンセル/i;
const MAX_NOTICE_CHARACTERS = 1500;
const LIST_HEADERS = ["list-id", "list-unsubscribe"];

export function detectKind(evidence: Evidence, sender: Sender): Verdict {
  const { headers } = evidence;
  // A bounce can copy our headers into its own, so reports come first.
  const report = detectReport(evidence);
  if (report) return report;
  const automatic = autoReplyReason(evidence, sender);
  if (automatic) return { kind: "auto_reply", reason: automatic };
  if (sender.viaForm) return { kind: "human", reason: null };

  const listed =
    LIST_HEADERS.some((name) => headers.has(name)) || /^(?:bulk|list|junk)/i.test(headers.get("precedence"));
  if (listed && !sender.viaGroup)
    return { kind: "bulk", reason: "Its headers mark it as list or bulk mail." };
  if (isGenerated(headers))
    return { kind: "auto_reply", reason: "Its Auto-Submitted header says that a program sent it." };
  if (hasNullReturnPath(headers))
    return { kind: "auto_reply", reason: "Its empty return path forbids an answer." };
  const noReply = [sender.customer?.address, sender.viaGroup ? undefined : evidence.from].some((address) =>
    isNoReplyAddress(address ?? ""),
  );
  if (noReply) return { kind: "bulk", reason: "It comes from a no-reply address." };
  return { kind: "human", reason: null };
}

function autoReplyReason({ headers, subject, relayed, newWords }: Evidence, sender: Sender): string | null {
  if (headers.has(OWN_MAIL_HEADER.toLowerCase())) return "Triagedesk sent it.";
  const marked =
    /^auto-(?:replied|notified)/i.test(headers.get("auto-submitted")) ||
    ["precedence", "x-precedence"].some((name) => /^auto[_-]reply/i.test(headers.get(name))) ||
    AUTO_REPLY_HEADERS.some((name) => headers.has(name) && !/^(?:no|false|0)$/i.test(headers.get(name)));
  if (marked) return "Its headers mark it as an automatic reply.";
  if (!relayed && AUTO_REPLY_SUBJECT.test(subject)) return "Its subject marks it as an automatic reply.";
  // A form's template may call itself automatic around a customer's words.
  if (sender.viaForm) return null;

  if (newWords.length > MAX_NOTICE_CHARACTERS) return null;
  const words = newWords.replace(/\s+/g, " ");
  // Whom to ask about orders or shipping in the meantime is part of a notice, not a request.
  if (ASKS.test(words.replace(REFERRAL, ""))) return null;
  const returns = RETURNS.test(words) && (THANKS_FOR_MAIL.test(words) || ONLY_ABSENCE.test(words));
  if (ABSENT.test(words) && (ABSENCE_SUBJECT.test(subject) || DEFERS.test(words) || returns)) {
    return "It reads as an absence notice.";
  }
  // A helpdesk says "we"; someone who says "I" is repeating its words.
  if (/\b(?:I|me|my)\b|我(?![们們司])|私(?!ど)/.test(words)) return null;
  if (RECEIVED.test(words) && WILL_ANSWER.test(words)) return "It reads as a helpdesk's acknowledgement.";
  const declares = DECLARES.test(words) && !headers.has("list-unsubscribe");
  return declares ? "It says that it was sent automatically." : null;
}
