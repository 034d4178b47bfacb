import type { Encoder } from "../../shared/encoder/encoder.ts";
import type { Environment } from "../../shared/environment.ts";
import type { LanguageModel } from "../../shared/model/language-model.ts";
import type { Classification } from "../../shared/pipeline/decision.ts";
import type { Trace } from "../../shared/pipeline/trace.ts";
import type { Settings } from "../../shared/settings/settings.ts";
import type { Conversation } from "./ask-local.ts";
import { classifyMessage } from "./classify-message.ts";
import { openEncoder } from "./open-encoder.ts";
import { trainLocal } from "./train-local.ts";

export interface Classifier {
  /** Stores nothing. */
  classify(conversation: Conversation, settings: Settings, trace: Trace): Promise<Classification>;
  encoder(): Encoder | null;
}

export interface OpenClassifierOptions {
  env: Environment;
  model: LanguageModel | null;
  /** Told once, when the encoder is unavailable. */
  warn(problem: string): void;
  onDownload?: (doneBytes: number, totalBytes: number) => void;
}

/** For commands with no database. It waits for the encoder, and knows only the settings' examples. */
export async function openClassifier(
  settings: Settings,
  options: OpenClassifierOptions,
): Promise<Classifier> {
  const { encoder, problem } = await openEncoder(
    settings.classifier.encoder,
    options.env,
    options.onDownload,
  );
  if (problem) options.warn(problem);
  const local = await trainLocal(settings, [], { encoder, inline: true, cacheDir: options.env.cacheDir });
  return {
    classify: (conversation, current, trace) =>
      classifyMessage(conversation, { settings: current, local, model: options.model, trace }),
    encoder: () => encoder,
  };
}
