import type { Decision } from "../../../shared/pipeline/decision.ts";
import { learnExample } from "../../../shared/tickets/learn-example.ts";
import type { Command } from "./run-command.ts";

/** Records the category that a person chose for what `decision` read, and teaches it to the classifier. */
export async function judgeCategory(
  { tx, ticket, actor }: Command,
  decision: Pick<Decision, "messageId" | "text">,
  category: string,
): Promise<void> {
  const judged = await tx.query<{ category: string }>(
    `UPDATE decisions SET true_category = $3 WHERE ticket_id = $1 AND message_id = $2 AND source <> 'agent'
     RETURNING category`,
    [ticket.id, decision.messageId, category],
  );
  await learnExample(tx, {
    text: decision.text,
    category,
    source: judged.some((guess) => guess.category === category) ? "confirmation" : "correction",
    createdBy: actor,
    customer: ticket.customer,
    ticketId: ticket.id,
  });
}

/** Accepting what was proposed confirms its category, unless that was "I don't know" or one of several. */
export async function confirmCategory(command: Command, decision: Decision | null): Promise<void> {
  if (!decision || decision.trueCategory !== null) return;
  const { category, source, signals } = decision.classification;
  if (source === "agent" || category === "other" || signals.severalRequests || signals.instructsModel) return;
  await judgeCategory(command, decision, category);
}
