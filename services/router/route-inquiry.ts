import type { LanguageModel } from "../../shared/model/language-model.ts";
import type { Classification, Routing } from "../../shared/pipeline/decision.ts";
import type { Inquiry } from "../../shared/pipeline/inquiry.ts";
import type { Trace } from "../../shared/pipeline/trace.ts";
import { findCategory, type Settings } from "../../shared/settings/settings.ts";
import { TEMPLATE_LANGUAGES } from "../../shared/templates/default-templates.ts";
import { routeByModel } from "./route-by-model.ts";
import { routeByRules } from "./route-by-rules.ts";
import { openReader } from "./tools/open-reader.ts";
import { doubt } from "./tools/tool.ts";
import { declaredToolsOf } from "./tools/use-tool.ts";

export interface RoutingInput {
  inquiry: Inquiry;
  classification: Classification;
  settings: Settings;
  model: LanguageModel | null;
  trace: Trace;
}

/**
 * Chooses the tool that a request calls for. It only reads: a change comes back as a `proposed` action, and one
 * with no concerns is one that the policy allows.
 */
export async function routeInquiry({
  inquiry,
  classification,
  settings,
  model,
  trace,
}: RoutingInput): Promise<Routing> {
  const category = findCategory(settings, classification.category);
  const kind = category?.whenConfident;
  if (kind === "close" || kind === "ignore" || kind === "acknowledge")
    return { finding: { kind }, tools: [], concerns: [] };
  const { customer } = inquiry;
  if (!category || !customer) return { finding: { kind: "hand_over" }, tools: [], concerns: [] };

  const shop = openReader(settings.shop, trace);
  const context = { inquiry, customer, classification, category, settings, shop, trace };
  const hasChoice =
    declaredToolsOf(context).length > 0 ||
    (shop !== null && category.tools.some((name) => name !== "search_articles"));
  const routing = await (model && hasChoice ? routeByModel(context, model) : routeByRules(context));
  // What was done is reported only in fixed sentences, and nothing runs by itself that cannot be reported.
  const { language } = classification;
  const unreportable =
    routing.finding.kind === "action" && !TEMPLATE_LANGUAGES.some((known) => known === language);
  const concerns = doubt(
    "no_wording",
    unreportable && `No template can report this in the customer's language (${language}).`,
  );
  return { ...routing, concerns: [...routing.concerns, ...concerns] };
}
