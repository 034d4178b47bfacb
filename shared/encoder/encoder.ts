/** A sentence encoder. The classifier and the article search both work without one. */
export interface Encoder {
  name: string;
  /** One unit-length vector a text, in order. */
  embed(texts: string[]): Promise<Float32Array[]>;
}
