/** A sentence encoder. The classifier and the article search both work without one. */
export interface Encoder {
  name: string;
  /** One unit-length vector a text, in order. */
  embed(texts: string[]): Promise<Float32Array[]>;
  /**
   * For each text, the vector of `embed` and then those of any inner layers. Inner layers keep more of the
   * wording, which helps a trained classifier, but they are of no use for comparing two texts directly.
   * With `keep`, the vectors are also stored on disk, for texts that will be asked for after a restart.
   */
  embedLayers?(texts: string[], keep?: boolean): Promise<Float32Array[][]>;
}
