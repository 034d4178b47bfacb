import type { Action, Finding } from "../../shared/pipeline/decision.ts";
import { formatMoney } from "../../shared/shop/money.ts";

/** What a reply may state, as the drafter, the checks and the reviewer all see it. */
export function factsOf(finding: Finding, locale = "en"): Record<string, unknown> {
  switch (finding.kind) {
    case "order": {
      const { number, status, placedAt, total, currency, items, tracking } = finding.order;
      const stage = status === "paid" ? "paid, not yet shipped" : status;
      return {
        order: {
          number,
          status: stage,
          placedAt,
          total: formatMoney(total, currency, locale),
          items,
          tracking,
        },
      };
    }
    case "action": {
      const { tool, status, orderNumber, amount, currency } = finding.action;
      const money = amount === null || currency === null ? null : formatMoney(amount, currency, locale);
      return {
        action: { tool, status, orderNumber, amount: money, endsAt: endOf(finding.action)?.toISOString() },
      };
    }
    case "tool_result":
      return { tool: finding.tool, result: finding.result };
    case "order_not_found":
      return { noOrderForThisAddress: finding.number };
    case "ask_order_number":
      return { missing: "order number" };
    case "acknowledge":
      return { passedToTeam: true };
    default:
      return {};
  }
}

/** When a cancelled subscription ends, if the shop said. */
export function endOf({ result }: Action): Date | null {
  const ends = new Date(typeof result?.endsAt === "string" ? result.endsAt : NaN);
  return Number.isNaN(ends.getTime()) ? null : ends;
}
