import type { Queryable } from "../database/database.ts";

export interface NewExample {
  text: string;
  category: string;
  source: "correction" | "confirmation" | "label" | "audit";
  createdBy: string;
  customer: string | null;
  ticketId?: number;
}

/** Records a person's judgement for the classifier. A later judgement of the same text replaces it. */
export async function learnExample(tx: Queryable, example: NewExample): Promise<void> {
  if (example.text.trim() === "") return;
  // Only a labelled random sample stands for all traffic: reviewed tickets are the hard ones, audited the easy.
  const traffic = example.source === "label";
  await tx.query(
    `INSERT INTO examples (text, category, source, traffic, ticket_id, customer, created_by)
     VALUES ($1, $2, $3, $4, $5, $6, $7)
     ON CONFLICT (md5(text)) DO UPDATE SET category = $2, source = $3, traffic = examples.traffic OR $4, created_by = $7,
       status = CASE WHEN examples.category = $2 THEN examples.status ELSE 'pending' END, updated_at = now()`,
    [
      example.text,
      example.category,
      example.source,
      traffic,
      example.ticketId ?? null,
      example.customer,
      example.createdBy,
    ],
  );
}
