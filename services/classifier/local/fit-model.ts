import type { Example, Prediction } from "./example.ts";
import { addSparse, dot, rank, sparseDot, type SparseVector } from "./vectors.ts";
import { buildVocabulary, weighTerms, type Vocabulary } from "./vocabulary.ts";

export interface Model {
  labels: string[];
  vocabulary: Vocabulary;
  rows: SparseVector[];
  weights: Float32Array[];
  sharpness: number;
  heldOut: Prediction[];
}

export function fitModel(examples: Example[]): Model {
  const labels = [...new Set(examples.map((example) => example.label))].sort();
  const vocabulary = buildVocabulary(examples.map((example) => example.text));
  const rows = examples.map((example) => weighTerms(vocabulary, example.text));
  const fit = (members: number[]): Float32Array[] =>
    labels.map((label) => {
      const weights = new Float32Array(vocabulary.rarity.length);
      const duals = new Float32Array(rows.length);
      let bias = -1;
      for (let pass = 0; pass < 5; pass++) {
        for (const row of members) {
          const sign = examples[row]!.label === label ? 1 : -1;
          const gradient = sign * (sparseDot(rows[row]!, weights) + bias) - 1 + 0.3 * duals[row]!;
          const step = Math.max(-duals[row]!, -gradient / (dot(rows[row]!.values, rows[row]!.values) + 0.3));
          duals[row]! += step;
          if (step !== 0) addSparse(weights, rows[row]!, sign * step);
        }
      }
      return weights;
    });
  const all = rank(rows.map((_, row) => Math.sin(row * 12.9898)));
  const scores: number[][] = [];
  for (let fold = 0; fold < 3; fold++) {
    const weights = fit(all.filter((row) => row % 3 !== fold));
    for (let row = fold; row < rows.length; row += 3)
      scores[row] = weights.map((w) => sparseDot(rows[row]!, w));
  }
  const candidates = [1, 2, 3, 4, 5, 6];
  const likelihood = (sharpness: number): number =>
    scores.reduce(
      (sum, row, at) => sum + Math.log(softmax(row, sharpness)[labels.indexOf(examples[at]!.label)]!),
      0,
    );
  const sharpness = candidates[rank(candidates.map(likelihood))[0]!]!;
  const heldOut = scores.map((row) => toPrediction(labels, row, sharpness));
  return { labels, vocabulary, rows, weights: fit(all), sharpness, heldOut };
}

export function toPrediction(labels: string[], scores: number[], sharpness: number): Prediction {
  const chances = softmax(scores, sharpness);
  const [best, ...runnersUp] = rank(chances)
    .slice(0, 4)
    .map((at) => ({ label: labels[at]!, confidence: chances[at]! }));
  return { ...best!, runnersUp };
}

function softmax(scores: number[], sharpness: number): number[] {
  const odds = scores.map((score) => Math.exp(score * sharpness));
  const total = odds.reduce((sum, value) => sum + value, 1);
  return odds.map((value) => value / total);
}
