import type { Classification, Finding, Reason } from "../../../shared/pipeline/decision.ts";
import type { Inquiry } from "../../../shared/pipeline/inquiry.ts";
import type { Trace } from "../../../shared/pipeline/trace.ts";
import type { Category } from "../../../shared/settings/sections/categories.ts";
import type { Settings } from "../../../shared/settings/settings.ts";
import type { ShopReader } from "../../../shared/shop/shop.ts";

export interface ToolContext {
  inquiry: Inquiry;
  /** Whose data every tool reads. It comes from the ticket, never from an argument. */
  customer: string;
  classification: Classification;
  category: Category;
  settings: Settings;
  shop: ShopReader | null;
  trace: Trace;
}

export interface ToolChoice {
  name: string;
  arguments: Record<string, unknown>;
}

export interface Step {
  finding: Finding;
  concerns: Reason[];
}

export function toPerson(code: string, text: string): Step {
  return { finding: { kind: "hand_over" }, concerns: [{ code, text }] };
}

export function doubt(code: string, text: string | false | null | undefined): Reason[] {
  return text ? [{ code, text }] : [];
}

export function unauthenticated({ authenticated }: Inquiry): Reason[] {
  return doubt("unauthenticated", !authenticated && "Nothing proves that the mail came from this address.");
}
