import { proposal } from "../../../shared/actions/action-record.ts";
import { TriagedeskError } from "../../../shared/errors.ts";
import { argumentsSchemaOf, type DeclaredTool } from "../../../shared/settings/sections/shop.ts";
import { callReadTool } from "../../../shared/shop/declared-tool.ts";
import { hasNumber, numberKey } from "../../../shared/shop/order.ts";
import { readWithRetries } from "./call-tool.ts";
import { askOrderNumber } from "./identify-order.ts";
import { lookupOrder } from "./lookup-order.ts";
import { proposeCancellation } from "./propose-cancellation.ts";
import { proposeFullRefund } from "./propose-refund.ts";
import { doubt, toPerson, unauthenticated, type Step, type ToolChoice, type ToolContext } from "./tool.ts";

export function declaredToolsOf({
  settings,
  category,
}: Pick<ToolContext, "settings" | "category">): DeclaredTool[] {
  return settings.tools.filter(({ categories }) => categories.includes(category.id));
}

/** Runs a tool that reads, or proposes one that writes. Rules and models both come through here. */
export async function useTool(context: ToolContext, choice: ToolChoice): Promise<Step> {
  try {
    return await dispatch(context, choice);
  } catch (error) {
    if (!(error instanceof TriagedeskError)) throw error;
    return toPerson("tool_failed", `The tool ${choice.name} failed. ${error.message}`);
  }
}

async function dispatch(context: ToolContext, choice: ToolChoice): Promise<Step> {
  const declared = declaredToolsOf(context).find(({ name }) => name === choice.name);
  if (declared) return useDeclaredTool(context, declared, choice.arguments);
  const name = context.category.tools.find((allowed) => allowed === choice.name);
  if (!name)
    return toPerson("tool_not_allowed", `The category ${context.category.id} may not use ${choice.name}.`);
  if (name === "search_articles") return { finding: { kind: "articles" }, concerns: [] };

  const { shop } = context;
  if (!shop) return toPerson("no_shop", "No shop is connected.");
  if (name === "ask_order_number") return askOrderNumber(context);
  if (name === "cancel_subscription") return proposeCancellation(context, shop);
  const given = choice.arguments.order_number;
  const hint = (typeof given === "string" && given.trim()) || null;
  const step = await (name === "refund" ? proposeFullRefund : lookupOrder)(context, shop, hint);
  const stray =
    hint !== null &&
    !isAbout(step, hint) &&
    "The language model chose an order that the customer did not name.";
  return { ...step, concerns: [...step.concerns, ...doubt("model_strayed", stray)] };
}

function isAbout({ finding }: Step, number: string): boolean {
  if (finding.kind === "order_not_found") return numberKey(finding.number) === numberKey(number);
  return "order" in finding && finding.order ? hasNumber(finding.order, number) : true;
}

async function useDeclaredTool(
  { inquiry, customer, trace }: ToolContext,
  tool: DeclaredTool,
  given: Record<string, unknown>,
): Promise<Step> {
  if (!argumentsSchemaOf(tool.arguments).safeParse(given).success) {
    return toPerson("bad_arguments", `The arguments for ${tool.name} do not fit its schema.`);
  }
  if (tool.access === "read") {
    const result = await readWithRetries(trace, { tool: tool.name, arguments: given }, () =>
      callReadTool(tool, { customer, arguments: given }),
    );
    return { finding: { kind: "tool_result", tool: tool.name, result }, concerns: [] };
  }
  const details = Object.keys(given).length > 0 ? ` with ${JSON.stringify(given)}` : "";
  const action = proposal({ tool: tool.name, arguments: given, preview: `Run ${tool.name}${details}` });
  return {
    finding: { kind: "action", action, order: null },
    concerns: [
      ...doubt("needs_approval", tool.needsApproval && `The tool ${tool.name} needs approval.`),
      ...unauthenticated(inquiry),
    ],
  };
}
