import type { Queryable } from "../database/database.ts";
import { changeTicket } from "../tickets/change-ticket.ts";
import { loadDecision, startDecision } from "../tickets/decisions.ts";
import type { Ticket } from "../tickets/ticket.ts";

/**
 * Sends a locked ticket to the router, which acts on the action and has the reply drafted afresh. The ticket
 * stays with a person. Null when it was never classified.
 */
export async function routeAgain(tx: Queryable, ticket: Ticket, actionId: number): Promise<Ticket | null> {
  const decision = await loadDecision(tx, ticket.decisionId);
  if (!decision) return null;
  let next: Ticket;
  if (decision.outcome === null || decision.outcome === "review") {
    // The old draft describes an earlier state, and must not be approved by mistake.
    await tx.query("UPDATE decisions SET draft = NULL WHERE id = $1", [decision.id]);
    next = await changeTicket(tx, ticket, { stage: "route", handedOver: true });
  } else {
    // What went out by itself stays on record as it was, for audits.
    next = await startDecision(tx, ticket, decision, { handedOver: true });
  }
  await tx.query("UPDATE actions SET decision_id = $2 WHERE id = $1", [actionId, next.decisionId]);
  return next;
}
