import type { Queryable } from "../../shared/database/database.ts";
import type { TokenLogprob } from "../../shared/model/language-model.ts";

/** The starting estimate weighs as much as this many recorded outcomes. */
const PRIOR_OUTCOMES = 20;
/** Until outcomes say otherwise, a model that the local classifier does not back stays under 0.85. */
const UNBACKED_DISCOUNT = 0.8;
const BAND_EDGES = [0.5, 0.7, 0.85, 0.95, 0.99];
const RECENT_OUTCOMES = 2000;

/** What a language model's confidence was made from. It is stored with the decision, to calibrate later ones. */
export interface Evidence {
  model: string;
  basis: "logprobs" | "stated";
  score: number;
  /** The local classifier chose the same category. */
  agreed: boolean;
}

export interface RecordedOutcome extends Evidence {
  right: boolean;
}

/** The model's own probability for the tokens that spell the category, or null when they cannot be found. */
export function categoryProbability(tokens: TokenLogprob[], category: string): number | null {
  const spelled = tokens.map(({ token }) => token).join("");
  const match = [...spelled.matchAll(/"category"\s*:\s*"([^"]*)"/g)].at(-1);
  if (match?.[1] !== category) return null;
  const end = match.index + match[0].length - 1;
  const start = end - category.length;
  let position = 0;
  let sum = 0;
  for (const { token, logprob } of tokens) {
    if (position < end && position + token.length > start) sum += logprob;
    position += token.length;
  }
  return Math.min(1, Math.exp(sum));
}

/** How often this model was right on like evidence, drawn towards the starting estimate while outcomes are few. */
export function calibrate(evidence: Evidence, outcomes: RecordedOutcome[]): number {
  const prior = evidence.score * (evidence.agreed ? 1 : UNBACKED_DISCOUNT);
  const alike = outcomes.filter(
    ({ model, basis, agreed, score }) =>
      model === evidence.model &&
      basis === evidence.basis &&
      agreed === evidence.agreed &&
      band(score) === band(evidence.score),
  );
  if (alike.length === 0) return prior;
  return (
    (alike.filter(({ right }) => right).length + PRIOR_OUTCOMES * prior) / (alike.length + PRIOR_OUTCOMES)
  );
}

/** Decisions of a language model whose category a person has since confirmed or changed. */
export async function loadOutcomes(db: Queryable): Promise<RecordedOutcome[]> {
  const rows = await db.query<{ evidence: Evidence; right: boolean }>(
    `SELECT classification->'evidence' AS evidence, category = true_category AS "right" FROM decisions
     WHERE source = 'model' AND true_category IS NOT NULL AND classification->'evidence' IS NOT NULL
     ORDER BY id DESC LIMIT $1`,
    [RECENT_OUTCOMES],
  );
  return rows.map(({ evidence, right }) => ({ ...evidence, right }));
}

function band(score: number): number {
  return BAND_EDGES.filter((edge) => score >= edge).length;
}
