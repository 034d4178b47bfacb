import { dot, toUnitLength, type SparseVector } from "./vectors.ts";
import { buildVocabulary, weighTerms, type Vocabulary } from "./vocabulary.ts";

// Together these keep the weights under 32 MB.
const MAX_TERMS = 150_000;
const MAX_WEIGHTS = 8_000_000;
const INNER_LAYER_WEIGHT = 0.7;
// One vector sums up a sentence well and a long letter badly, so words count for more as the text grows.
const LEXICAL_SHARE = {
  short: Number(process.env.LS ?? 0.4),
  long: Number(process.env.LL ?? 0.8),
  longFromBytes: 800,
};

export interface Input {
  text: string;
  /** The encoder's vectors, or none without an encoder. */
  layers: Float32Array[];
}

export interface FeatureSpace {
  vocabulary: Vocabulary;
  /** The examples' mean in each layer. What they all share tells no category from another. */
  centres: Float32Array[];
  size: number;
}

export function buildFeatureSpace(inputs: Input[], categoryCount: number): FeatureSpace {
  const maxTerms = Math.min(MAX_TERMS, Math.floor(MAX_WEIGHTS / categoryCount));
  const vocabulary = buildVocabulary(
    inputs.map(({ text }) => text),
    maxTerms,
  );
  const centres = inputs[0]!.layers.map((first, layer) =>
    first.map((_, at) => inputs.reduce((sum, { layers }) => sum + layers[layer]![at]!, 0) / inputs.length),
  );
  return { vocabulary, centres, size: vocabulary.rarity.length + (centres[0]?.length ?? 0) };
}

/** Terms and meaning side by side, at most one unit long. */
export function toFeatures({ vocabulary, centres }: FeatureSpace, { text, layers }: Input): SparseVector {
  const terms = weighTerms(vocabulary, text);
  if (layers.length === 0) return terms;

  const centred = layers.map((vector, layer) =>
    toUnitLength(vector.map((value, at) => value - centres[layer]![at]!)),
  );
  const meaning = centred.reduce((sum, inner) =>
    sum.map((value, at) => value + INNER_LAYER_WEIGHT * inner[at]!),
  );
  const { short, long, longFromBytes } = LEXICAL_SHARE;
  const share = short + (long - short) * Math.min(1, Buffer.byteLength(text) / longFromBytes);
  const meaningScale = Math.sqrt((1 - share) / (dot(meaning, meaning) || 1));

  const indices = new Int32Array(terms.indices.length + meaning.length);
  const values = new Float32Array(indices.length);
  indices.set(terms.indices);
  values.set(terms.values.map((value) => value * Math.sqrt(share)));
  for (let at = 0; at < meaning.length; at++) {
    indices[terms.indices.length + at] = vocabulary.rarity.length + at;
    values[terms.indices.length + at] = meaning[at]! * meaningScale;
  }
  return { indices, values };
}
