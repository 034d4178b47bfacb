import type { Encoder } from "../../../shared/encoder/encoder.ts";
import { DEFAULT_ENCODER, loadEncoder } from "../../../shared/encoder/load-encoder.ts";
import type { Environment } from "../../../shared/environment.ts";
import type { Log } from "../../../shared/log.ts";
import { headingOf, type Passage } from "./passages.ts";

const BATCH_SIZE = 16;
const RETRY_MS = 600_000;
// Encoders differ in the cosine that they give unrelated texts: 0.05 for one, 0.5 for another. These find that floor.
const UNRELATED = [
  "Glaciers carve valleys",
  "Who composed this sonata?",
  "唐代诗歌的韵律",
  "カブトムシの幼虫は何を食べますか",
];

type Similarity = (passage: Passage) => number | null;

export interface Embeddings {
  /** Works in the background, and embeds only the passages that are new. */
  follow(encoderName: string, passages: Passage[]): void;
  /** Gives null for every passage until all of them are embedded, so that scores can be compared. */
  compare(question: string): Promise<Similarity>;
  settled(): Promise<void>;
  stop(): void;
}

export function openEmbeddings({ cacheDir, hubUrl }: Environment, log: Log | undefined): Embeddings {
  let wanted: { name: string; passages: Passage[] } | null = null;
  let built: { name: string; encoder: Encoder; vectors: Map<string, Float32Array> } | null = null;
  let complete = false;
  let retryAt = Infinity;
  let building = Promise.resolve();

  async function build(job: NonNullable<typeof wanted>): Promise<void> {
    const { name, passages } = job;
    if (job !== wanted || name === "none" || passages.length === 0) return;
    if (built?.name !== name) {
      const options = { cacheDir, hubUrl };
      built = {
        name,
        encoder: await loadEncoder(name === "default" ? DEFAULT_ENCODER : name, options),
        vectors: new Map(),
      };
    }
    const { encoder, vectors } = built;
    const texts = new Set([...UNRELATED, ...passages.flatMap(viewsOf)]);
    for (const text of vectors.keys()) if (!texts.has(text)) vectors.delete(text);
    const missing = [...texts].filter((text) => !vectors.has(text));
    while (missing.length > 0) {
      if (job !== wanted) return;
      const batch = missing.splice(0, BATCH_SIZE);
      for (const [place, vector] of (await encoder.embed(batch)).entries())
        vectors.set(batch[place]!, vector);
    }
    complete = job === wanted;
  }

  function giveUp(err: unknown): void {
    log?.warn({ err }, "The sentence encoder is not available, so articles are searched by words alone");
    complete = false;
    built = null;
    retryAt = Date.now() + RETRY_MS;
  }

  return {
    follow(name, passages) {
      if (wanted?.name === name && wanted.passages === passages && Date.now() < retryAt) return;
      const job = { name, passages };
      wanted = job;
      complete = false;
      retryAt = Infinity;
      building = building.then(() => build(job)).catch(giveUp);
    },
    async compare(question) {
      if (!complete || !built) return () => null;
      const { encoder, vectors } = built;
      const [asked] = (await encoder.embed([question]).catch(giveUp)) ?? [];
      if (!asked) return () => null;
      const floor =
        UNRELATED.reduce((sum, text) => sum + dot(asked, vectors.get(text)), 0) / UNRELATED.length;
      return (passage) =>
        (Math.max(...viewsOf(passage).map((view) => dot(asked, vectors.get(view)))) - floor) / (1 - floor);
    },
    settled: () => building,
    stop() {
      wanted = null;
    },
  };
}

/** A heading is often the question itself, and its likeness would be lost in the longer text. */
function viewsOf(passage: Passage): string[] {
  return [headingOf(passage), `${headingOf(passage)}\n${passage.text}`];
}

function dot(one: Float32Array, other: Float32Array | undefined): number {
  return other ? one.reduce((sum, value, place) => sum + value * other[place]!, 0) : 0;
}
