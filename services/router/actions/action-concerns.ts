import type { Action, Reason } from "../../../shared/pipeline/decision.ts";
import { doubt } from "../tools/tool.ts";

/** What an agent must know about an action that is on record. */
export function actionConcerns({ status, preview, result }: Action): Reason[] {
  const cause = typeof result?.error === "string" ? ` ${result.error}` : "";
  switch (status) {
    case "proposed":
      return doubt("needs_approval", `This waits for approval: ${preview}.`);
    case "failed":
      return doubt("action_failed", `This failed: ${preview}.${cause}`);
    case "running":
    case "unknown":
      return doubt(
        "action_unknown",
        `This may or may not have happened: ${preview}.${cause} Check before doing it again.`,
      );
    case "succeeded":
      return doubt(
        "action_unconfirmed",
        result?.seenOnOrder === true &&
          "The shop did not answer the refund, but the order now shows the amount as refunded.",
      );
    default:
      return [];
  }
}
