import type { Queryable } from "../database/database.ts";
import { TriagedeskError } from "../errors.ts";
import { addEvents } from "../pipeline/trace.ts";
import type { Settings } from "../settings/settings.ts";
import { lockTicket } from "../tickets/change-ticket.ts";
import { loadDecision } from "../tickets/decisions.ts";
import { handOver } from "../tickets/hand-over.ts";
import { learnExample } from "../tickets/learn-example.ts";
import { demoteIfMissing } from "./autonomy.ts";

export interface Judgement {
  id: number;
  verdict: "right" | "wrong";
  /** For a wrong outcome, the category that the message really has. */
  category?: string | undefined;
  actor: string;
}

export interface Judged {
  ticketId: number;
  reopened: boolean;
  demoted: boolean;
}

const FOUND_WRONG = { code: "audit_wrong", text: "An audit found that this was handled wrongly." };

/** Records a verdict, which replaces any earlier one. A customer who was wrongly dealt with goes to a person. */
export async function judgeAudit(tx: Queryable, settings: Settings, judgement: Judgement): Promise<Judged> {
  const { id, verdict, actor } = judgement;
  const [audit] = await tx.query<{ ticketId: number; decisionId: number | null; acted: boolean }>(
    `UPDATE audits SET verdict = $2, judged_by = $3, judged_at = coalesce(judged_at, clock_timestamp())
     FROM messages m WHERE audits.id = $1 AND m.id = message_id RETURNING ticket_id, decision_id, acted`,
    [id, verdict, actor],
  );
  const ticket = audit && (await lockTicket(tx, audit.ticketId));
  if (!audit || !ticket) throw new TriagedeskError("not_found", "There is no such audit.");

  const decision = await loadDecision(tx, audit.decisionId);
  const chosen = decision?.classification.category;
  const category = verdict === "right" ? chosen : judgement.category;
  await addEvents(tx, ticket.id, [{ type: "audited", actor, data: { verdict, category } }]);
  if (decision && category) {
    await tx.query("UPDATE decisions SET true_category = $2 WHERE id = $1", [decision.id, category]);
    await learnExample(tx, {
      text: decision.text,
      category,
      source: "audit",
      createdBy: actor,
      customer: ticket.customer,
      ticketId: ticket.id,
    });
  }

  const untouched =
    ticket.decisionId === audit.decisionId &&
    ticket.mergedInto === null &&
    !ticket.humanReplied &&
    !["review", "processing"].includes(ticket.state);
  const reopened = verdict === "wrong" && audit.acted && untouched;
  if (reopened) await handOver(tx, settings, ticket, [FOUND_WRONG], { category: category ?? chosen ?? null });
  const demoted =
    verdict === "wrong" && chosen !== undefined && (await demoteIfMissing(tx, settings, chosen));
  return { ticketId: ticket.id, reopened, demoted };
}
