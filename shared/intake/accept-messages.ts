import { lockName, type Queryable } from "../database/database.ts";
import { isListed } from "../mail/addresses.ts";
import type { Reason } from "../pipeline/decision.ts";
import { readOptionsFor } from "../settings/read-options.ts";
import type { Settings } from "../settings/settings.ts";
import type { Ticket } from "../tickets/ticket.ts";
import type { Arrival, Intake } from "./arrival.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { lookUp, type Known } from "./look-up.ts";
import { joinTicket, openTicket } from "./store-message.ts";
import { takeColleagueMail } from "./take-colleague-mail.ts";
import { takeCustomerMail } from "./take-customer-mail.ts";
import { takeMachineMail } from "./take-machine-mail.ts";

export interface Accepted {
  /** Null for refused mail, and for a colleague's mail that concerns no ticket. */
  ticket: Ticket | null;
  duplicate: boolean;
}

const HISTORY: Reason = { code: "history", text: "It arrived before the mailbox was connected." };

/** The one way in for mail. After the commit, pass the tickets to `enqueueTickets`. */
export async function acceptMessages(
  tx: Queryable,
  settings: Settings,
  arrivals: Arrival[],
): Promise<Accepted[]> {
  await lockIntake(tx);
  const accepted: Accepted[] = [];
  for (const arrival of arrivals) {
    const intake = { ...arrival, tx, settings, fingerprint: fingerprintOf(arrival.mail) };
    const known = await lookUp(intake);
    const { refused, duplicateOf } = known;
    if (duplicateOf !== null)
      accepted.push({ ticket: await joinTicket(intake, duplicateOf), duplicate: true });
    else accepted.push({ ticket: refused ? null : await take(intake, known), duplicate: false });
  }
  return accepted;
}

/** One intake at a time, so that messages that arrive together at two mailboxes still find each other. */
export function lockIntake(tx: Queryable): Promise<void> {
  return lockName(tx, "intake");
}

function take(intake: Intake, known: Known): Promise<Ticket | null> {
  const { mail } = intake;
  if (intake.outgoing) return takeColleagueMail(intake, known);
  if (intake.history) {
    const event = { type: "message_ignored", data: { reason: HISTORY.text } };
    return openTicket(intake, { author: mail.kind === "human" ? "customer" : "machine", event }, HISTORY);
  }
  // A relay may strip our marker header, so a recorded id counts too.
  if (mail.ownMail || known.cited.some(({ ours, headerId }) => ours && headerId === mail.messageId)) {
    return takeMachineMail(intake, known, { code: "own_mail", text: "Triagedesk sent it." });
  }
  if (mail.kind !== "human") {
    return takeMachineMail(intake, known, {
      code: mail.kind,
      text: mail.kindReason ?? "No person wrote it.",
    });
  }
  return isColleagueInThread(intake, known)
    ? takeColleagueMail(intake, known)
    : takeCustomerMail(intake, known);
}

function isColleagueInThread({ mail, settings }: Intake, { cited }: Known): boolean {
  const team = [...settings.staff, ...(readOptionsFor(settings).ownAddresses ?? [])];
  return (
    isListed(mail.from, team) &&
    (mail.customerSource === "from" || mail.customerSource === "none") &&
    cited.length > 0 &&
    cited.every(({ customer, headerId }) => customer !== mail.customer && headerId !== mail.messageId)
  );
}
