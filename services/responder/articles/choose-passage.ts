import type { Passage } from "./passages.ts";
import type { Match } from "./rank-passages.ts";
import type { Question } from "./read-question.ts";

const RELEVANT_SCORE = 0.2;
const SUGGESTED_SCORE = 0.4;
const MAX_RELEVANT = 5;

export interface Found {
  /** For a language model to read, best first and in any language. */
  relevant: Passage[];
  /** The best in the customer's language, if it is worth an agent's look. */
  best: Passage | null;
  /** Whether `best` may go out with nobody having read it. */
  strong: boolean;
}

export function choosePassage(matches: Match[], question: Question, language: string): Found {
  const relevant = matches
    .filter(({ score }) => score >= RELEVANT_SCORE)
    .slice(0, MAX_RELEVANT)
    .map(({ passage }) => passage);
  const readable = matches.filter(({ passage }) => passage.language === language);
  const [best] = readable;
  if (!best || best.score < SUGGESTED_SCORE) return { relevant, best: null, strong: false };
  // The same words saved twice are not two answers.
  const rival = readable.find(({ passage }) => passage.text !== best.passage.text);
  const strong =
    best.passage.whole && !question.needsPerson && isStrong(best, best.score - (rival?.score ?? 0));
  return { relevant, best: best.passage, strong };
}

function isStrong({ covered, onTopic }: Match, lead: number): boolean {
  return covered >= 0.85 && onTopic >= 0.3 && lead >= 0.15;
}
