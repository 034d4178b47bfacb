import { z } from "zod";
import { ELEMENT, OnnxGraph } from "./onnx-graph.ts";
import { readSafetensors, type StoredTensor } from "./read-safetensors.ts";

const ROWS_PER_READ = 4096;

export const bertConfigSchema = z.object({
  model_type: z.literal("bert"),
  hidden_act: z.literal("gelu"),
  position_embedding_type: z.literal("absolute").optional(),
  num_hidden_layers: z.int().positive(),
  num_attention_heads: z.int().positive(),
  layer_norm_eps: z.number().gt(0).lt(1),
});

export function convertBert(
  config: z.infer<typeof bertConfigSchema>,
  weightsFile: string,
  onnxFile: string,
  mode = "nbits",
): void {
  const tensor = readSafetensors(weightsFile);
  const graph = new OnnxGraph(onnxFile);
  const floats = (name: string): string => graph.constant(tensor(name).read(), tensor(name).shape);

  const normalise = (name: string, left: string, right: string, output?: string): string =>
    graph.apply(
      "com.microsoft:SkipLayerNormalization",
      [left, right, floats(`${name}.LayerNorm.weight`), floats(`${name}.LayerNorm.bias`)],
      { epsilon: config.layer_norm_eps },
      output,
    );

  const project = (name: string, input: string): string => {
    const weight = tensor(`${name}.weight`);
    const [outputs, inputs] = weight.shape as [number, number];
    if (mode === "nbits") {
      const { bytes, scales } = quantise(weight, 128);
      return graph.apply(
        "com.microsoft:MatMulNBits",
        [
          input,
          graph.constant(bytes, [outputs, inputs / 128, 128]),
          graph.constant(scales, [outputs, inputs / 128]),
          "",
          "",
          floats(`${name}.bias`),
        ],
        { K: inputs, N: outputs, bits: 8, block_size: 128, accuracy_level: 4 },
      );
    }
    if (mode === "f32")
      return graph.apply("Add", [
        graph.apply("MatMul", [input, graph.apply("Transpose", [floats(`${name}.weight`)])]),
        floats(`${name}.bias`),
      ]);
    const { bytes, scales } = quantise(weight, inputs, mode === "s7" ? 63 : 127);
    const w = mode === "s7" ? Int8Array.from(bytes, (b) => b - 128) : bytes;
    const zero = mode === "s7" ? "" : graph.constant(Uint8Array.of(128), []);
    return graph.apply("com.microsoft:DynamicQuantizeMatMul", [
      input,
      graph.apply("Transpose", [graph.constant(w, weight.shape)]),
      graph.constant(scales, [outputs]),
      zero,
      floats(`${name}.bias`),
    ]);
  };

  const lookUp = (name: string, ids: string): string =>
    graph.apply("Gather", [floats(`embeddings.${name}.weight`), ids]);
  const words = tensor("embeddings.word_embeddings.weight");
  const table = quantise(words, words.shape[1]!);
  const rows = graph.apply("Gather", [graph.constant(table.bytes, words.shape), "input_ids"]);
  const wordVectors = graph.apply("Mul", [
    graph.apply("Sub", [
      graph.apply("Cast", [rows], { to: ELEMENT.Float32Array }),
      graph.constant(Float32Array.of(128), []),
    ]),
    graph.apply("Gather", [graph.constant(table.scales, [words.shape[0]!, 1]), "input_ids"]),
  ]);
  const places = graph.apply("Add", [
    lookUp("position_embeddings", "position_ids"),
    lookUp("token_type_embeddings", "token_type_ids"),
  ]);

  let state = normalise("embeddings", wordVectors, places);
  const states = [state];
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const name = `encoder.layer.${layer}`;
    const attention = graph.apply(
      "com.microsoft:MultiHeadAttention",
      ["query", "key", "value"].map((part) => project(`${name}.attention.self.${part}`, state)),
      { num_heads: config.num_attention_heads },
    );
    state = normalise(
      `${name}.attention.output`,
      project(`${name}.attention.output.dense`, attention),
      state,
    );
    const widened = graph.apply("com.microsoft:Gelu", [project(`${name}.intermediate.dense`, state)]);
    state = normalise(`${name}.output`, project(`${name}.output.dense`, widened), state);
    states.push(state);
  }
  const pooled = states.map((s) => graph.apply("ReduceMean", [s], { axes: [1] }));
  graph.save(
    ["input_ids", "position_ids", "token_type_ids"],
    [graph.apply("Concat", pooled, { axis: 1 }, "layers")],
  );
}

function quantise(
  tensor: StoredTensor,
  blockSize: number,
  top = 127,
): { bytes: Uint8Array; scales: Float32Array } {
  const [rows, columns] = tensor.shape as [number, number];
  const bytes = new Uint8Array(rows * columns);
  const scales = new Float32Array(bytes.length / blockSize);
  for (let row = 0; row < rows; row += ROWS_PER_READ) {
    const numbers = tensor.read(row, Math.min(rows, row + ROWS_PER_READ));
    const offset = row * columns;
    for (let start = 0; start < numbers.length; start += blockSize) {
      let largest = 1e-12;
      for (let at = start; at < start + blockSize; at++) largest = Math.max(largest, Math.abs(numbers[at]!));
      const scale = largest / top;
      scales[(offset + start) / blockSize] = scale;
      for (let at = start; at < start + blockSize; at++) bytes[offset + at] = numbers[at]! / scale + 128.5;
    }
  }
  return { bytes, scales };
}
