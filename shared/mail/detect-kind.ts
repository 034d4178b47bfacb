import { isNoReplyAddress } from "./addresses.ts";
import { noticeReason, readsAsRequest } from "./detect-notice.ts";
import {
  detectReport,
  hasNullReturnPath,
  isGenerated,
  type Evidence,
  type Verdict,
} from "./detect-report.ts";
import type { Sender } from "./identify-customer.ts";
import type { MailHeaders } from "./mail-headers.ts";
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
  "odpowiedź automatyczna|automatická odpov[ěe]ď|răspuns automat|αυτόματη απάντηση|automatikus válasz|otomatik yanıt|автоматический ответ|автоответ|" +
  "自动[回答]复|自動回[覆復]|自動(?:返信|応答)(?:メール)?|不在通知|자동 ?(?:회신|응답)";
// As a tag only: "Automatic reply is broken on my account" is a person's subject.
const AUTO_REPLY_SUBJECT = new RegExp(
  `^(?:\\[[^\\]]{0,30}\\] ?)?(?:${AUTO_REPLY_TITLES}) ?(?:[:：]|$|re:|- |from )|[[【(（](?:${AUTO_REPLY_TITLES})[\\]】)）](?![がのにをは])|^\\S{0,8}自动回复(?:[:：]|$)|^auto: .* is out of the office|^\\[request received\\]`,
  "i",
);
const ANY_TITLE = new RegExp(AUTO_REPLY_TITLES, "i");
const BARE_TITLE = new RegExp(`^(?:${AUTO_REPLY_TITLES})$`, "i");
// An absence word is also how a customer starts "Out of office: hold my parcel", so "Re:" must follow.
const ABSENCE_TAG =
  /^(?:auto|out of (?:the )?office|abwesend|absen(?:t|ce)(?: du bureau)?|niet aanwezig|afwezig|ausente|fuori sede)[: -]+(?:re|aw):|[[(]out of (?:the )?office[\])]$/i;
const LIST_HEADERS = ["list-id", "list-unsubscribe"];

export function detectKind(evidence: Evidence, sender: Sender): Verdict {
  const { headers } = evidence;
  // A bounce can copy our headers into its own, so reports come first.
  const report = detectReport(evidence);
  if (report) return report;
  const automatic = autoReplyReason(evidence);
  if (automatic) return { kind: "auto_reply", reason: automatic };
  // A form's template may call itself automatic around a customer's words.
  if (sender.viaForm) return { kind: "human", reason: null };
  // Newsletters call themselves automatic too.
  const notice = headers.has("list-unsubscribe") ? null : noticeReason(evidence.subject, evidence.newWords);
  const marked = programVerdict(evidence, sender);
  if (notice) return { kind: "auto_reply", reason: notice, doubtful: !marked };
  // A helpdesk or CRM puts the same marks on what its people write.
  return marked
    ? { ...marked, doubtful: readsAsRequest(evidence.newWords) }
    : { kind: "human", reason: null };
}

/** Exchange marks all that an inbox rule passes on as generated, whoever wrote it. */
export function isPassedOnByRule(headers: MailHeaders): boolean {
  const mark = headers.get("auto-submitted");
  const redirected = headers.has("x-ms-exchange-inbox-rules-loop") && headers.has("resent-from");
  return /^auto-forwarded/i.test(mark) || (redirected && /^auto-generated/i.test(mark));
}

function programVerdict({ headers, from }: Evidence, sender: Sender): Verdict | null {
  const listed =
    LIST_HEADERS.some((name) => headers.has(name)) || /^(?:bulk|list|junk)/i.test(headers.get("precedence"));
  if (listed && !sender.viaGroup)
    return { kind: "bulk", reason: "Its headers mark it as list or bulk mail." };
  if (isGenerated(headers) && !isPassedOnByRule(headers))
    return { kind: "auto_reply", reason: "Its Auto-Submitted header says that a program sent it." };
  if (hasNullReturnPath(headers))
    return { kind: "auto_reply", reason: "Its empty return path forbids an answer." };
  const noReply = [sender.customer?.address, sender.viaGroup ? undefined : from].some((address) =>
    isNoReplyAddress(address ?? ""),
  );
  return noReply ? { kind: "bulk", reason: "It comes from a no-reply address." } : null;
}

function autoReplyReason({ headers, subject, relayed, newWords }: Evidence): string | null {
  if (headers.has(OWN_MAIL_HEADER.toLowerCase())) return "Triagedesk sent it.";
  const marked =
    /^auto-(?:replied|notified)/i.test(headers.get("auto-submitted")) ||
    ["precedence", "x-precedence"].some((name) => /^auto[_-]reply/i.test(headers.get(name))) ||
    AUTO_REPLY_HEADERS.some((name) => headers.has(name) && !/^(?:no|false|0)$/i.test(headers.get(name)));
  if (marked) return "Its headers mark it as an automatic reply.";
  const titled = !relayed && (AUTO_REPLY_SUBJECT.test(subject) || ABSENCE_TAG.test(subject));
  const isTopic = BARE_TITLE.test(subject) || ANY_TITLE.test(newWords.slice(0, 1000));
  return titled && !(isTopic && readsAsRequest(newWords))
    ? "Its subject marks it as an automatic reply."
    : null;
}
