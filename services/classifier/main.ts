import { languageModelOf } from "../../shared/model/create-language-model.ts";
import { startStage } from "../../shared/pipeline/start-stage.ts";
import { repeat, stopAll } from "../../shared/repeat.ts";
import type { Runtime, Service } from "../../shared/runtime.ts";
import { classifyMessage } from "./classify-message.ts";
import { classifyStage } from "./classify-stage.ts";
import { loadOutcomes, type RecordedOutcome } from "./model-confidence.ts";
import type { Classifier } from "./open-classifier.ts";
import { serveLocal } from "./serve-local.ts";

const OUTCOMES_INTERVAL_MS = 30_000;

export async function startClassifier(runtime: Runtime): Promise<Service & Classifier> {
  const model = languageModelOf(runtime);
  const serving = await serveLocal(runtime);
  let outcomes: RecordedOutcome[] = [];
  const refreshOutcomes = async (): Promise<void> => {
    if (model) outcomes = await loadOutcomes(runtime.db);
  };
  await refreshOutcomes();

  const classifier: Classifier = {
    classify: (conversation, settings, trace) =>
      classifyMessage(conversation, { settings, local: serving.current(), model, outcomes, trace }),
    encoder: () => serving.encoder(),
  };
  const parts = [
    serving,
    repeat("read recorded outcomes", OUTCOMES_INTERVAL_MS, runtime.log, refreshOutcomes),
    startStage(runtime, "classify", classifyStage(classifier)),
  ];
  return { ...classifier, stop: () => stopAll(parts) };
}
