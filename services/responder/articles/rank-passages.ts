import { headingOf, type Passage } from "./passages.ts";
import type { Question } from "./read-question.ts";
import { askedTerms, offeredTerms } from "./terms.ts";

export interface IndexedPassage {
  passage: Passage;
  /** Of its title, headings and text. */
  terms: Set<string>;
  /** Of its title and headings. */
  labelTerms: Set<string>;
  headingTerms: string[];
}

export interface Match {
  passage: Passage;
  /** The share of the question's words that the passage has. Rare words count for more. */
  covered: number;
  /** The same for the whole message. */
  context: number;
  /** The share of the question's words that are in its title and headings. */
  labelled: number;
  /** The share of its own heading's words that the message has. */
  onTopic: number;
  /** The cosine between the question and the passage or its heading. Null without embeddings. */
  similarity: number | null;
  score: number;
}

export function indexPassage(passage: Passage): IndexedPassage {
  const label = [passage.title, ...passage.headings].join("\n");
  return {
    passage,
    terms: offeredTerms(`${label}\n${passage.text}`),
    labelTerms: offeredTerms(label),
    headingTerms: askedTerms(headingOf(passage)),
  };
}

/** Best first. */
export function rankPassages(
  index: IndexedPassage[],
  question: Question,
  language: string,
  similarityTo: (passage: Passage) => number | null,
): Match[] {
  const weightOf = rarityIn(index.filter(({ passage }) => passage.language === language));
  const share = (wanted: string[], offered: Set<string>): number => {
    const weigh = (terms: string[]): number => terms.reduce((sum, term) => sum + weightOf(term), 0);
    const found = wanted.filter((term) => offered.has(term));
    return found.length === 0 ? 0 : weigh(found) / weigh(wanted);
  };
  const asked = askedTerms(question.asked);
  const whole = askedTerms(question.whole);
  const said = offeredTerms(question.whole);
  return index
    .map(({ passage, terms, labelTerms, headingTerms }) => {
      const covered = share(asked, terms);
      const context = share(whole, terms);
      const labelled = share(asked, labelTerms);
      const onTopic = share(headingTerms, said);
      const similarity = similarityTo(passage);
      const words = 0.4 * covered + 0.2 * context + 0.2 * labelled + 0.2 * onTopic;
      const score = similarity === null ? words : (words + similarity) / 2;
      return { passage, covered, context, labelled, onTopic, similarity, score };
    })
    .sort((one, other) => other.score - one.score);
}

/** A word that no article has weighs most: it is the best sign that the question is about something else. */
function rarityIn(index: IndexedPassage[]): (term: string) => number {
  const weights = new Map<string, number>();
  return (term) => {
    const weight =
      weights.get(term) ??
      Math.log(1 + (index.length + 1) / (index.filter(({ terms }) => terms.has(term)).length + 1)) *
        (/^\p{sc=Han}$/u.test(term) ? 0.6 : 1);
    weights.set(term, weight);
    return weight;
  };
}
