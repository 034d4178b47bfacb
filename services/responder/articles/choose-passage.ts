import { findCountries } from "./find-countries.ts";
import { findTroubles } from "./find-troubles.ts";
import type { Passage } from "./passages.ts";
import type { Match } from "./rank-passages.ts";
import type { Question } from "./read-question.ts";
import { askedTerms } from "./terms.ts";

// Chosen on the tuning sets of bench/articles.ts.
const RELEVANT_SCORE = 0.1;
const SUGGESTED_SCORE = 0.5;
const MIN_COVERED = 0.9;
const MIN_ON_TOPIC = { inHeadings: 0.3, inText: 0.55, oneWord: 0.6 };
const MIN_SIMILARITY = 0.35;
const MIN_LEAD = 0.15;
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
  const clear = best.score - (rival?.score ?? 0) >= MIN_LEAD;
  return { relevant, best: best.passage, strong: clear && answers(best, question) };
}

/** Embeddings put "Do you ship to Brazil?" as near a passage as "to Canada?", so they may veto but never vouch. */
function answers({ passage, covered, labelled, onTopic, similarity }: Match, question: Question): boolean {
  const said = [passage.title, ...passage.headings, passage.text].join("\n");
  const named = [...findTroubles(said), ...findCountries(said)];
  // A passage that only mentions the subject on its way to another is no answer, and one word is no subject.
  const needed =
    askedTerms(question.asked).length < 2
      ? MIN_ON_TOPIC.oneWord
      : labelled >= MIN_COVERED
        ? MIN_ON_TOPIC.inHeadings
        : MIN_ON_TOPIC.inText;
  return (
    passage.whole &&
    !question.needsPerson &&
    [...question.troubles, ...question.countries].every((each) => named.includes(each)) &&
    covered >= MIN_COVERED &&
    onTopic >= needed &&
    (similarity ?? 1) >= MIN_SIMILARITY
  );
}
