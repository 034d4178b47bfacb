import { createHash } from "node:crypto";
import { once } from "node:events";
import type { Encoder } from "../../../shared/encoder/encoder.ts";
import { startWorker } from "../../../shared/encoder/start-worker.ts";
import { TriagedeskError } from "../../../shared/errors.ts";
import type { Example, Prediction } from "./example.ts";
import { fitModel, toPrediction, type Model } from "./fit-model.ts";
import { addSparse, rank, sparseDot } from "./vectors.ts";
import { weighTerms } from "./vocabulary.ts";

export type { Example, Prediction } from "./example.ts";

export interface LocalClassifier {
  /** A hash of the examples and the encoder's name. */
  version: string;
  predict(texts: string[]): Promise<Prediction[]>;
  /** The examples most like the text, the closest first. */
  nearest(text: string, count: number): Promise<Example[]>;
  /** For each example, in order, the prediction of a model that had not seen it or a copy of it. */
  heldOut: Prediction[];
}

export interface TrainingOptions {
  encoder: Encoder | null;
  onProgress?: (done: number, total: number, stage: "embedding" | "fitting") => void;
  /** Train on this thread, for callers with nothing else to serve. */
  inline?: boolean;
}

export async function trainClassifier(
  examples: Example[],
  options: TrainingOptions,
): Promise<LocalClassifier> {
  if (examples.length === 0) throw new TriagedeskError("no_examples", "There are no examples to learn from.");
  const model = options.inline
    ? fitModel(examples)
    : ((await once(startWorker("training-worker", import.meta.url, examples), "message"))[0] as Model);
  return {
    version: createHash("sha256")
      .update(JSON.stringify([options.encoder?.name, examples]))
      .digest("hex")
      .slice(0, 12),
    heldOut: model.heldOut,
    async predict(texts) {
      return texts.map((text) => {
        const terms = weighTerms(model.vocabulary, text);
        return toPrediction(
          model.labels,
          model.weights.map((weights) => sparseDot(terms, weights)),
          model.sharpness,
        );
      });
    },
    async nearest(text, count) {
      const query = new Float32Array(model.vocabulary.rarity.length);
      addSparse(query, weighTerms(model.vocabulary, text), 1);
      return rank(model.rows.map((row) => sparseDot(row, query)))
        .slice(0, count)
        .map((row) => examples[row]!);
    },
  };
}
