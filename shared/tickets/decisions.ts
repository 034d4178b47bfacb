import { json, only, type Queryable } from "../database/database.ts";
import type { Classification, Decision } from "../pipeline/decision.ts";
import { changeTicket, type TicketFields } from "./change-ticket.ts";
import type { Ticket } from "./ticket.ts";

export async function loadDecision(db: Queryable, id: number | null): Promise<Decision | null> {
  if (id === null) return null;
  const [decision] = await db.query<Decision>("SELECT * FROM decisions WHERE id = $1", [id]);
  return decision ?? null;
}

/** Starts a new pass with this classification, and sends the ticket on to the router. */
export async function startDecision(
  tx: Queryable,
  ticket: Ticket,
  decision: Pick<Decision, "messageId" | "text" | "settingsVersion"> & { classification: Classification },
  fields: TicketFields = {},
): Promise<Ticket> {
  const { category, confidence, language, urgency, summary, source, modelVersion } = decision.classification;
  const { id } = only(
    await tx.query<{ id: number }>(
      `INSERT INTO decisions
         (ticket_id, message_id, text, category, confidence, source, model_version, settings_version, classification)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING id`,
      [
        ticket.id,
        decision.messageId,
        decision.text,
        category,
        confidence,
        source,
        modelVersion,
        decision.settingsVersion,
        json(decision.classification),
      ],
    ),
  );
  return changeTicket(tx, ticket, {
    stage: "route",
    decisionId: id,
    category,
    confidence,
    language,
    urgency,
    summary,
    ...fields,
  });
}
