import { isDeepStrictEqual } from "node:util";
import type {
  FailureKind,
  FunctionCall,
  LanguageModel,
  ModelFailure,
} from "../../shared/model/language-model.ts";
import type { Finding, Reason, Routing } from "../../shared/pipeline/decision.ts";
import { routeByRules } from "./route-by-rules.ts";
import { HAND_OVER, routePrompt } from "./route-prompt.ts";
import { doubt, toPerson, type Step, type ToolContext } from "./tools/tool.ts";
import { useTool } from "./tools/use-tool.ts";

export const MAX_STEPS = 4;
const MAX_REASON_CHARACTERS = 300;
/** These come of this message, and may mean that it confused the model. Other failures are the provider's. */
const BAD_ANSWERS: FailureKind[] = ["invalid_output", "unknown_tool", "refusal", "truncated"];
/** The model may go on from these. Any other finding ends the routing. */
const READINGS: Finding["kind"][] = ["order", "tool_result"];

export async function routeByModel(context: ToolContext, model: LanguageModel): Promise<Routing> {
  const prompt = routePrompt(context);
  const steps: { call: FunctionCall; result: Finding }[] = [];
  const strayed: Reason[] = [];
  let last: Step | undefined;
  const finish = ({ finding, concerns }: Step): Routing => ({
    finding,
    tools: steps.map(({ call }) => call.name),
    concerns: [...new Set([...concerns, ...strayed])],
  });

  for (;;) {
    const answer = await model.callFunctions({ ...prompt, steps }, context.trace);
    if (!answer.ok) return withoutModel(context, answer, strayed);
    const calls = answer.calls.filter((call) => !steps.some((step) => isSameCall(step.call, call)));
    if (calls.length === 0)
      return finish(
        last ? afterReading(context, last) : toPerson("model_no_tool", "The language model chose no tool."),
      );

    const handOver = calls.find(({ name }) => name === HAND_OVER.name);
    if (handOver) return finish(handedOver(handOver));
    for (const [place, call] of calls.entries()) {
      if (steps.length === MAX_STEPS) {
        return finish(
          toPerson("too_many_steps", `The language model had not finished after ${MAX_STEPS} tools.`),
        );
      }
      last = await useTool(context, call);
      steps.push({ call, result: last.finding });
      strayed.push(...last.concerns.filter(({ code }) => code === "model_strayed"));
      if (READINGS.includes(last.finding.kind)) continue;
      strayed.push(
        ...doubt(
          "model_strayed",
          place < calls.length - 1 && "The language model asked for several things at once.",
        ),
      );
      return finish(last);
    }
  }
}

function isSameCall(one: FunctionCall, other: FunctionCall): boolean {
  return one.name === other.name && isDeepStrictEqual(one.arguments, other.arguments);
}

/** An order's status does not answer a request to refund or cancel it. */
function afterReading({ category }: ToolContext, step: Step): Step {
  const changes = category.tools.some((name) => name === "refund" || name === "cancel_subscription");
  const unmet =
    changes && step.finding.kind === "order" && "The order was looked up, but nothing was done about it.";
  return { ...step, concerns: [...step.concerns, ...doubt("only_looked_up", unmet)] };
}

function handedOver({ arguments: { reason } }: FunctionCall): Step {
  const why = typeof reason === "string" && reason ? `: ${reason.slice(0, MAX_REASON_CHARACTERS)}` : ".";
  return toPerson("model_handed_over", `The language model handed this over${why}`);
}

async function withoutModel(
  context: ToolContext,
  { kind, reason }: ModelFailure,
  strayed: Reason[],
): Promise<Routing> {
  const routing = await routeByRules(context);
  return {
    ...routing,
    concerns: [
      ...routing.concerns,
      ...strayed,
      ...doubt("model_failed", BAD_ANSWERS.includes(kind) && reason),
    ],
  };
}
