import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "refund", "my", "order", "where", "is", "parcel"];
const WIDTH = 32;
const HEADS = 2;

/** A one-layer BERT with seeded weights, laid out as a publisher would. `embed` is the same model in plain arithmetic. */
export function writeTinyModel(folder: string, kind: "bert" | "xlm-roberta" = "bert") {
  let seed = 7;
  const tensors = new Map<string, number[][]>();
  const add = (name: string, rows: number, centre = 0) => {
    // In steps of 1/128, which a bfloat16 holds exactly.
    const next = () => centre + ((((seed = (seed * 48_271) % 2_147_483_647) >> 4) % 65) - 32) / 128;
    tensors.set(
      name,
      Array.from({ length: rows }, () => Array.from({ length: WIDTH }, next)),
    );
    return tensors.get(name)!;
  };
  const dense = (name: string) => {
    const [weight, [bias]] = [add(`${name}.weight`, WIDTH), add(`${name}.bias`, 1)];
    return (input: number[]) => weight.map((row, at) => dot(row, input) + bias![at]!);
  };
  const norm = (name: string) => {
    const [[gain], [bias]] = [add(`${name}.LayerNorm.weight`, 1, 1), add(`${name}.LayerNorm.bias`, 1)];
    return (...inputs: number[][]) => {
      const total = sum(inputs);
      const centred = total.map((value) => value - total.reduce((a, b) => a + b) / WIDTH);
      return centred.map(
        (value, at) => (value / Math.sqrt(dot(centred, centred) / WIDTH)) * gain![at]! + bias![at]!,
      );
    };
  };
  const words = add("embeddings.word_embeddings.weight", WORDS.length);
  const positions = add("embeddings.position_embeddings.weight", 130);
  const [type] = add("embeddings.token_type_embeddings.weight", 2);
  const layer = "encoder.layer.0";
  const [query, key, value, mix, widen, narrow] = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
  ].map((name) => dense(`${layer}.${name}`));
  const [first, second, third] = ["embeddings", `${layer}.attention.output`, `${layer}.output`].map(norm);

  const roberta = kind === "xlm-roberta";
  mkdirSync(join(folder, "1_Pooling"), { recursive: true });
  writeFileSync(join(folder, "model.safetensors"), toSafetensors(tensors, roberta));
  const files = {
    "config.json": {
      model_type: kind,
      hidden_act: "gelu",
      num_hidden_layers: 1,
      num_attention_heads: HEADS,
      layer_norm_eps: 1e-12,
      pad_token_id: Number(roberta),
    },
    "1_Pooling/config.json": { pooling_mode_cls_token: roberta },
    "tokenizer_config.json": { tokenizer_class: "BertTokenizer" },
    "tokenizer.json": {
      added_tokens: [],
      normalizer: { type: "Lowercase" },
      pre_tokenizer: { type: "BertPreTokenizer" },
      post_processor: { type: "BertProcessing", cls: ["[CLS]", 2], sep: ["[SEP]", 3] },
      decoder: null,
      model: {
        type: "WordPiece",
        unk_token: "[UNK]",
        continuing_subword_prefix: "##",
        vocab: Object.fromEntries(WORDS.map((word, id) => [word, id])),
      },
    },
  };
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(folder, name), JSON.stringify(content));

  return function embed(text: string): number[] {
    const states = `[CLS] ${text} [SEP]`
      .split(" ")
      .map((word, at) => first!(words[WORDS.indexOf(word)]!, positions[at + (roberta ? 2 : 0)]!, type!));
    const size = WIDTH / HEADS;
    const outputs = states.map((state) => {
      const heads = Array.from({ length: HEADS }, (_, head) => {
        const part = (vector: number[]) => vector.slice(head * size, (head + 1) * size);
        const odds = states.map((other) =>
          Math.exp(dot(part(query!(state)), part(key!(other))) / Math.sqrt(size)),
        );
        const total = odds.reduce((a, b) => a + b);
        return sum(states.map((other, at) => part(value!(other)).map((x) => (x * odds[at]!) / total)));
      });
      const mixed = second!(mix!(heads.flat()), state);
      const active = widen!(mixed).map((x) => 0.5 * x * (1 + Math.tanh(0.797885 * (x + 0.044715 * x ** 3))));
      return third!(narrow!(active), mixed);
    });
    const pooled = roberta ? outputs[0]! : sum(outputs);
    return pooled.map((x) => x / Math.sqrt(dot(pooled, pooled)));
  };
}

export function dot(left: Iterable<number>, right: ArrayLike<number>): number {
  return [...left].reduce((total, value, at) => total + value * right[at]!, 0);
}

function sum(vectors: number[][]): number[] {
  return vectors.reduce((total, vector) => total.map((value, at) => value + vector[at]!));
}

function toSafetensors(tensors: Map<string, number[][]>, halved: boolean): Buffer {
  const header: Record<string, object> = {};
  let body = Buffer.alloc(0);
  for (const [name, rows] of tensors) {
    const floats = Float32Array.from(rows.flat());
    const numbers = halved ? Uint16Array.from(new Uint32Array(floats.buffer), (bits) => bits >>> 16) : floats;
    const shape = rows.length > 1 ? [rows.length, WIDTH] : [WIDTH];
    header[name] = {
      dtype: halved ? "BF16" : "F32",
      shape,
      data_offsets: [body.length, body.length + numbers.byteLength],
    };
    body = Buffer.concat([body, Buffer.from(numbers.buffer)]);
  }
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, body]);
}
