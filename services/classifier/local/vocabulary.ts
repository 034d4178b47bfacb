import { countTerms } from "./count-terms.ts";
import type { SparseVector } from "./vectors.ts";

export interface Vocabulary {
  positions: Map<number, number>;
  rarity: Float32Array;
  unseenRarity: number;
}

/** Past `maxTerms`, the rarest terms are dropped. */
export function buildVocabulary(texts: string[], maxTerms: number): Vocabulary {
  const frequencies = new Map<number, number>();
  for (const text of texts) {
    for (const term of countTerms(text).keys()) frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
  }
  const kept = [...frequencies].sort((left, right) => right[1] - left[1]).slice(0, maxTerms);
  const rarityOf = (frequency: number): number => 1 + Math.log((1 + texts.length) / (1 + frequency));
  return {
    positions: new Map(kept.map(([term], position) => [term, position])),
    rarity: Float32Array.from(kept, ([, frequency]) => rarityOf(frequency)),
    unseenRarity: rarityOf(1),
  };
}

/** TF-IDF. Unseen terms count towards the length, so unfamiliar text scores low everywhere. */
export function weighTerms(vocabulary: Vocabulary, text: string): SparseVector {
  const indices: number[] = [];
  const values: number[] = [];
  const kinds: number[] = [];
  const squares = [0, 0];
  for (const [term, count] of countTerms(text)) {
    const position = vocabulary.positions.get(term);
    const rarity = position === undefined ? vocabulary.unseenRarity : vocabulary.rarity[position]!;
    const value = (1 + Math.log(count)) * rarity;
    squares[term & 1]! += value * value;
    if (position === undefined) continue;
    indices.push(position);
    values.push(value);
    kinds.push(term & 1);
  }
  return {
    indices: Int32Array.from(indices),
    values: Float32Array.from(values, (value, entry) => value / Math.sqrt(2 * squares[kinds[entry]!]!)),
  };
}
