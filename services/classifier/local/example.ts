/** The label of text that fits no category. */
export const OUT_OF_SCOPE = "other";

export interface Example {
  text: string;
  label: string;
  /** Part of a fair sample of real traffic. Confidence is fitted on these rows once there are some. */
  traffic?: boolean;
}

export interface Guess {
  label: string;
  /** The estimated chance that the label is right. */
  confidence: number;
}

export interface Prediction extends Guess {
  runnersUp: Guess[];
}
