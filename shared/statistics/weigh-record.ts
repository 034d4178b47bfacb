/** By Ville's inequality, a record on the other side of the target ever reaches this with a chance of 1 in 20. */
const CONVINCING = 20;
/** The rival error rates, as multiples of the odds that the target allows. */
const WORSE = [2, 4, 10, 40];
const BETTER = [1 / 2, 1 / 5, 1 / 50];
/** A change is expected within about this many verdicts. One that comes later takes a little longer to show. */
const HORIZON = 200;
/** Keeps the sums finite. Lowering them can only delay a conclusion. */
const CEILING = 1e100;

export type Standing = "meets" | "misses" | "undecided";

/**
 * Whether verdicts, oldest first, show that precision is now above or below `target`. It may be asked after
 * every verdict: the 5% chance of a false conclusion covers all the looks together.
 */
export function weighRecord(rights: boolean[], target: number): Standing {
  if (evidenceFor(WORSE, rights, target) >= CONVINCING) return "misses";
  return evidenceFor(BETTER, rights, target) >= CONVINCING ? "meets" : "undecided";
}

/** How many more right verdicts in a row would show that the target is met. */
export function rightsNeeded(rights: boolean[], target: number): number {
  const meetsAfter = (more: number): boolean =>
    weighRecord([...rights, ...Array<boolean>(more).fill(true)], target) === "meets";
  let [tooFew, enough] = [-1, 1];
  while (!meetsAfter(enough)) enough *= 2;
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (meetsAfter(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

/**
 * A likelihood ratio against the target, averaged over the rival rates and over when they began. Half the weight
 * is on "from the start". The rest is spread over later starts, so that a long good record cannot hide a decline.
 */
function evidenceFor(oddsMultiples: number[], rights: boolean[], target: number): number {
  const weightAfter = (count: number): number => HORIZON / (HORIZON + count) / 2;
  let total = 0;
  for (const multiple of oddsMultiples) {
    const ifRight = 1 / (target + multiple * (1 - target));
    let evidence = 1 / 2;
    for (const [at, right] of rights.entries()) {
      evidence += weightAfter(at) - weightAfter(at + 1);
      evidence = Math.min(CEILING, evidence * (right ? ifRight : ifRight * multiple));
    }
    total += evidence;
  }
  return total / oddsMultiples.length;
}
