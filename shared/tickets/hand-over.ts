import { lockName, type Queryable } from "../database/database.ts";
import { raiseNotice } from "../notices/raise-notice.ts";
import type { Reason } from "../pipeline/decision.ts";
import { isShadowed } from "../pipeline/gate.ts";
import { addEvents } from "../pipeline/trace.ts";
import { findCategory, type Settings } from "../settings/settings.ts";
import { changeTicket, type TicketFields } from "./change-ticket.ts";
import type { Ticket } from "./ticket.ts";

const HOUR_MS = 3_600_000;

/** Puts a locked ticket in review, with its category's team, an agent and a due time. Nothing queued goes out. */
export async function handOver(
  tx: Queryable,
  settings: Settings,
  ticket: Ticket,
  reasons: Reason[],
  fields: TicketFields = {},
): Promise<Ticket> {
  await tx.query("UPDATE replies SET status = 'cancelled' WHERE ticket_id = $1 AND status = 'queued'", [
    ticket.id,
  ]);
  const { category, urgency, mailbox, ...current } = { ...ticket, ...fields };
  const team = current.team ?? findCategory(settings, category)?.team ?? "support";
  const shadowed = isShadowed(settings, mailbox, category);
  const due = new Date(Date.now() + settings.dueHours[urgency] * HOUR_MS);
  const assignment = shadowed
    ? {}
    : {
        assigneeId: current.assigneeId ?? (await leastLoadedAgent(tx, team)),
        dueAt: current.dueAt && current.dueAt < due ? current.dueAt : due,
      };
  const next = await changeTicket(tx, ticket, {
    ...fields,
    ...assignment,
    state: "review",
    reasons,
    team,
    handedOver: true,
  });
  await addEvents(tx, ticket.id, [{ type: "handed_over", data: { reasons, team, ...assignment } }]);
  if (!shadowed && !ticket.handedOver) {
    await raiseNotice(tx, {
      type: "ticket.handed_over",
      ticketId: ticket.id,
      text: `Ticket ${ticket.id} needs a person: ${ticket.subject}`,
      data: { team, category, urgency, reasons: reasons.map(({ text }) => text), ...assignment },
    });
  }
  return next;
}

async function leastLoadedAgent(tx: Queryable, team: string): Promise<number | null> {
  const candidates = "FROM users WHERE available AND NOT disabled AND (teams = '{}' OR $1 = ANY (teams))";
  const some = await tx.query<{ id: number }>(`SELECT id ${candidates} LIMIT 2`, [team]);
  if (some.length < 2) return some[0]?.id ?? null;
  // Otherwise tickets handed over at the same moment would all go to one agent.
  await lockName(tx, "assignment");
  const [agent] = await tx.query<{ id: number }>(
    `SELECT id ${candidates}
     ORDER BY teams = '{}', (SELECT count(*) FROM tickets WHERE assignee_id = users.id AND state = 'review'), id LIMIT 1`,
    [team],
  );
  return agent?.id ?? null;
}
