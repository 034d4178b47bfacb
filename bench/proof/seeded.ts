import { createHash } from "node:crypto";

/** Numbers from 0 up to 1, the same for the same seed. */
export function seeded(seed: string): () => number {
  let [block, count] = [Buffer.alloc(0), 0];
  return () => {
    if (block.length === 0)
      block = createHash("shake128", { outputLength: 4096 }).update(`${seed} ${count++}`).digest();
    const value = block.readUInt32LE() / 2 ** 32;
    block = block.subarray(4);
    return value;
  };
}

export function shuffled<Item>(items: Item[], random: () => number): Item[] {
  return items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}
