export function inner(left: number[], right: number[]): number {
  return left.reduce((sum, value, at) => sum + value * right[at]!, 0);
}

/** The lower triangle `L` with `L Lᵀ` equal to the matrix, of which only the lower triangle is read. */
export function cholesky(matrix: number[][]): number[][] {
  const factor: number[][] = [];
  for (const [at, row] of matrix.entries()) {
    const start = solveLower(factor, row);
    factor.push([...start, Math.sqrt(row[at]! - inner(start, start))]);
  }
  return factor;
}

/** Solves `L x = target`. */
export function solveLower(factor: number[][], target: number[]): number[] {
  const solution: number[] = [];
  for (const [at, row] of factor.entries()) solution.push((target[at]! - inner(solution, row)) / row[at]!);
  return solution;
}

/** Solves `L Lᵀ x = target`. */
export function solve(factor: number[][], target: number[]): number[] {
  const solution = solveLower(factor, target);
  for (let at = factor.length - 1; at >= 0; at--) {
    solution[at]! /= factor[at]![at]!;
    for (let column = 0; column < at; column++) solution[column]! -= factor[at]![column]! * solution[at]!;
  }
  return solution;
}
