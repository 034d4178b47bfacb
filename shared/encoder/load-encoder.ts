import { TriagedeskError } from "../errors.ts";
import type { Encoder } from "./encoder.ts";

export const DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

export interface LoadEncoderOptions {
  cacheDir: string;
  /** Bytes of the one-time download. */
  onProgress?: (done: number, total: number) => void;
}

export async function loadEncoder(name: string, _options: LoadEncoderOptions): Promise<Encoder> {
  throw new TriagedeskError("encoder_unavailable", `The sentence encoder ${name} is not available.`);
}
