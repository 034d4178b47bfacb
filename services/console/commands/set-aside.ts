import { TriagedeskError } from "../../../shared/errors.ts";
import { findCategory } from "../../../shared/settings/settings.ts";
import { cancelPending } from "../../../shared/tickets/cancel-pending.ts";
import { changeTicket, type TicketChange } from "../../../shared/tickets/change-ticket.ts";
import { loadDecision } from "../../../shared/tickets/decisions.ts";
import { handOver } from "../../../shared/tickets/hand-over.ts";
import type { Ticket } from "../../../shared/tickets/ticket.ts";
import { judgeCategory } from "./judge-category.ts";
import { lastMessageId, refuseUnsettled, type Command } from "./run-command.ts";

export async function close(command: Command): Promise<Ticket> {
  if (command.ticket.state === "closed") return command.ticket;
  await command.record("closed");
  return finish(command, { state: "closed" });
}

export async function markSpam(command: Command): Promise<Ticket> {
  const { tx, ticket, settings } = command;
  const decision = await loadDecision(tx, ticket.decisionId);
  const spam = findCategory(settings, "spam");
  if (decision && spam) await judgeCategory(command, decision, spam.id);
  await command.record("marked_spam");
  const reasons = [{ code: "spam", text: "An agent marked it as spam." }];
  return finish(command, { state: "ignored", category: spam?.id ?? ticket.category, reasons });
}

export async function restore(command: Command): Promise<Ticket> {
  const { tx, ticket, settings } = command;
  if (ticket.state === "review" || ticket.state === "processing") {
    throw new TriagedeskError("stale", "This ticket is already open.");
  }
  const decision = await loadDecision(tx, ticket.decisionId);
  // What was learned from marking it as spam was wrong.
  await tx.query(
    `WITH forgotten AS (DELETE FROM examples WHERE ticket_id = $1 AND category = 'spam')
     UPDATE decisions SET true_category = NULL WHERE ticket_id = $1 AND true_category = 'spam'`,
    [ticket.id],
  );
  await command.record("restored");
  const reasons = [{ code: "restored", text: "An agent brought it back." }];
  return handOver(tx, settings, ticket, reasons, { category: decision?.classification.category ?? null });
}

/** Ends a ticket with nothing more sent or done. */
export async function finish({ tx, ticket }: Command, change: TicketChange): Promise<Ticket> {
  await refuseUnsettled(tx, ticket);
  await cancelPending(tx, ticket.id);
  return changeTicket(tx, ticket, { ...change, answeredThrough: await lastMessageId(tx, ticket) });
}
