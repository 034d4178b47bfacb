import type { Candidate } from "./scorer.ts";

/** Where each signal's weight starts, and how far from there it is expected to end. */
const PRIOR = [
  { mean: -2.5, spread: 2 },
  { mean: 4, spread: 2 },
  { mean: 2, spread: 2 },
  { mean: 1, spread: 2 },
  { mean: 1, spread: 2 },
];
/** Standard errors taken off the log-odds. With few outcomes the error is large, so coverage gives way. */
const CAUTION = 1;
const NEWTON_STEPS = 25;

export interface Outcome {
  candidates: Candidate[];
  right: boolean;
  weight: number;
}

export interface Calibration {
  weights: number[];
  /** The Cholesky factor of the weights' precision matrix. */
  factor: number[][];
}

function signalsOf([best, rival]: Candidate[]): number[] {
  return [1, best!.score - (rival?.score ?? 0), best!.score, best!.closest, best!.typical];
}

/** Bayesian logistic regression, from what the scorer saw to whether its first choice was right. */
export function fitConfidence(outcomes: Outcome[]): Calibration {
  const rows = outcomes.map(({ candidates, right, weight }) => ({
    signals: signalsOf(candidates),
    right,
    weight,
  }));
  let weights = PRIOR.map(({ mean }) => mean);
  let factor: number[][] = [];
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const gradient = PRIOR.map(({ mean, spread }, at) => (mean - weights[at]!) / spread ** 2);
    const curvature = PRIOR.map(({ spread }, at) =>
      PRIOR.map((_, column) => (column === at ? spread ** -2 : 0)),
    );
    for (const { signals, right, weight } of rows) {
      const chance = sigmoid(inner(weights, signals));
      for (let at = 0; at < signals.length; at++) {
        gradient[at]! += weight * (Number(right) - chance) * signals[at]!;
        for (let column = 0; column <= at; column++) {
          curvature[at]![column]! += weight * chance * (1 - chance) * signals[at]! * signals[column]!;
        }
      }
    }
    factor = cholesky(curvature);
    const move = solveUpper(factor, solveLower(factor, gradient));
    // A full Newton step can overshoot when the outcomes are far from the prior.
    const length = Math.hypot(...move);
    weights = weights.map((weight, at) => weight + move[at]! / Math.max(1, length / 2));
    if (length < 1e-4) break;
  }
  return { weights, factor };
}

export function confidenceOf({ weights, factor }: Calibration, candidates: Candidate[]): number {
  const signals = signalsOf(candidates);
  return sigmoid(inner(weights, signals) - CAUTION * Math.hypot(...solveLower(factor, signals)));
}

function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

function inner(left: number[], right: number[]): number {
  return left.reduce((sum, value, at) => sum + value * right[at]!, 0);
}

function cholesky(matrix: number[][]): number[][] {
  const factor: number[][] = [];
  for (const [at, row] of matrix.entries()) {
    const start = solveLower(factor, row);
    factor.push([...start, Math.sqrt(row[at]! - inner(start, start))]);
  }
  return factor;
}

function solveLower(factor: number[][], target: number[]): number[] {
  const solution: number[] = [];
  for (const [at, row] of factor.entries()) solution.push((target[at]! - inner(solution, row)) / row[at]!);
  return solution;
}

function solveUpper(factor: number[][], target: number[]): number[] {
  const solution = [...target];
  for (let at = factor.length - 1; at >= 0; at--) {
    solution[at]! /= factor[at]![at]!;
    for (let column = 0; column < at; column++) solution[column]! -= factor[at]![column]! * solution[at]!;
  }
  return solution;
}
