import { headingOf, type Passage } from "./passages.ts";
import type { Question } from "./read-question.ts";
import { askedTerms, offeredTerms } from "./terms.ts";

const LONE_CHARACTER_WEIGHT = 0.6;

interface Entry {
  passage: Passage;
  /** Of its title, headings and text. */
  terms: Set<string>;
  /** Of its title and headings. */
  labelTerms: Set<string>;
  headingTerms: string[];
}

export interface Index {
  entries: Entry[];
  /** By language: how many passages there are, and how many have each term. */
  counts: Map<string, { passages: number; having: Map<string, number> }>;
}

export interface Match {
  passage: Passage;
  /** The share of the question's words that the passage has. Rare words count for more. */
  covered: number;
  /** The share of the question's words that are in its title and headings. */
  labelled: number;
  /** The share of its own heading's words that the message has. */
  onTopic: number;
  /** In meaning: 0 for an unrelated passage, 1 for the same words. Null without embeddings. */
  similarity: number | null;
  score: number;
}

export function addToIndex({ entries, counts }: Index, passage: Passage): void {
  const label = [passage.title, ...passage.headings].join("\n");
  const terms = offeredTerms(`${label}\n${passage.text}`);
  entries.push({
    passage,
    terms,
    labelTerms: offeredTerms(label),
    headingTerms: askedTerms(headingOf(passage)),
  });
  const count = counts.get(passage.language) ?? { passages: 0, having: new Map<string, number>() };
  counts.set(passage.language, count);
  count.passages += 1;
  for (const term of terms) count.having.set(term, (count.having.get(term) ?? 0) + 1);
}

/** Best first. */
export function rankPassages(
  { entries, counts }: Index,
  question: Question,
  language: string,
  similarityTo: (passage: Passage) => number | null,
): Match[] {
  const { passages = 0, having } = counts.get(language) ?? {};
  // A word that no article has weighs most: it is the best sign that the question is about something else.
  const weightOf = (term: string): number =>
    Math.log(1 + (passages + 1) / ((having?.get(term) ?? 0) + 1)) *
    (/^\p{sc=Han}$/u.test(term) ? LONE_CHARACTER_WEIGHT : 1);
  const share = (wanted: string[], offered: Set<string>): number => {
    const weigh = (terms: string[]): number => terms.reduce((sum, term) => sum + weightOf(term), 0);
    const found = wanted.filter((term) => offered.has(term));
    return found.length === 0 ? 0 : weigh(found) / weigh(wanted);
  };
  const asked = askedTerms(question.asked);
  const whole = askedTerms(question.whole);
  const said = offeredTerms(question.whole);
  return entries
    .map(({ passage, terms, labelTerms, headingTerms }) => {
      const covered = share(asked, terms);
      const context = share(whole, terms);
      const labelled = share(asked, labelTerms);
      const onTopic = share(headingTerms, said);
      const similarity = similarityTo(passage);
      const words = 0.4 * covered + 0.2 * context + 0.2 * labelled + 0.2 * onTopic;
      const score = similarity === null ? words : (words + similarity) / 2;
      return { passage, covered, labelled, onTopic, similarity, score };
    })
    .sort((one, other) => other.score - one.score);
}
