import { addEvents } from "../pipeline/trace.ts";
import { cancelPending } from "../tickets/cancel-pending.ts";
import { changeTicket, lockTicket } from "../tickets/change-ticket.ts";
import type { Ticket } from "../tickets/ticket.ts";
import type { Intake } from "./arrival.ts";
import { interrupt } from "./interrupt.ts";
import { linkBySender } from "./link-by-sender.ts";
import type { Known } from "./look-up.ts";
import { addMessage, endOfHold, joinTicket, openTicket, type Entry } from "./store-message.ts";

/** Starts a ticket, or starts its ticket's work again so that all that is unanswered gets one answer. */
export async function takeCustomerMail(intake: Intake, { cited, recent }: Known): Promise<Ticket> {
  const { tx, mail, settings } = intake;
  const own = cited.filter(({ customer }) => customer !== null && customer === mail.customer);
  const foreign = own.length === 0 ? cited.find(({ headerId }) => headerId !== mail.messageId) : undefined;
  const problems: string[] = [];
  if (own.some(({ headerId }) => headerId === mail.messageId)) {
    problems.push("It has the Message-ID of an earlier message, so it may be a second copy.");
  }
  if (foreign) {
    problems.push(`It replies to ticket ${foreign.id}, which belongs to someone else.`);
  }
  const entry: Entry = { author: "customer", problems, event: { type: "message_received", data: {} } };

  const parent = own[0] ?? linkBySender(mail, recent, settings.holdSeconds);
  let ticket = parent && (await joinTicket(intake, parent.id));
  if (ticket) {
    if (ticket.stage === "send" && (await hasApprovedReply(intake, ticket))) {
      problems.push("It arrived just before an agent's reply went out, so that reply was not sent.");
    }
    await addMessage(intake, ticket.id, entry);
    await cancelPending(tx, ticket.id);
    ticket = await changeTicket(tx, ticket, {
      stage: "classify",
      runAt: endOfHold(intake),
      humanReplied: intake.answered || undefined,
    });
  }
  ticket ??= await openTicket(intake, entry);
  if (foreign) await noteStranger(intake, foreign.id, ticket.id);
  return ticket;
}

async function hasApprovedReply({ tx }: Intake, { id }: Ticket): Promise<boolean> {
  const sql = "SELECT FROM replies WHERE ticket_id = $1 AND status = 'queued' AND approved_by IS NOT NULL";
  return (await tx.query(sql, [id])).length > 0;
}

/** A stranger's words stay out of the conversation, but they may say "stop", so nothing automatic goes on. */
async function noteStranger({ tx, settings }: Intake, citedId: number, ticketId: number): Promise<void> {
  const cited = await lockTicket(tx, citedId);
  if (!cited) return;
  await addEvents(tx, citedId, [{ type: "cited_elsewhere", data: { ticketId } }]);
  if (cited.state !== "processing" || cited.handedOver) return;
  const text = `Someone else has replied to this conversation, in ticket ${ticketId}.`;
  await interrupt(tx, settings, cited, { code: "stranger_replied", text });
}
