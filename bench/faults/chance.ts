import { createHash } from "node:crypto";

export interface Chance {
  /** A whole number from 0 to `limit - 1`. */
  below(limit: number): number;
  pick<Item>(items: readonly Item[]): Item;
  shuffle<Item>(items: readonly Item[]): Item[];
}

/** The same seed gives the same draws. */
export function chanceOf(seed: string): Chance {
  let draws = 0;
  const below = (limit: number): number =>
    createHash("sha256").update(`${seed}:${draws++}`).digest().readUInt32BE() % limit;
  return {
    below,
    pick: (items) => items[below(items.length)]!,
    shuffle(items) {
      const left = [...items];
      return items.flatMap(() => left.splice(below(left.length), 1));
    },
  };
}
