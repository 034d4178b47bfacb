import type { StageHandler } from "../../shared/pipeline/run-stage.ts";
import { startDecision } from "../../shared/tickets/decisions.ts";
import { exampleTextOf } from "./ask-local.ts";
import type { Classifier } from "./open-classifier.ts";

export function classifyStage(classifier: Pick<Classifier, "classify">): StageHandler {
  return async ({ inquiry, settings, version, trace }) => {
    const started = performance.now();
    const classification = await classifier.classify(inquiry, settings, trace);
    const { category, confidence, source, modelVersion } = classification;
    const durationMs = Math.round(performance.now() - started);
    trace.add("classified", {
      category,
      confidence,
      source,
      modelVersion,
      settingsVersion: version,
      durationMs,
    });
    const text = exampleTextOf(inquiry);
    return (tx, ticket) =>
      startDecision(tx, ticket, {
        messageId: inquiry.messageId,
        text,
        settingsVersion: version,
        classification,
      });
  };
}
