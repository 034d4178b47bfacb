import { classifiedAs, type ModelAnswer, type ModelRequest } from "../../tests/support/model-server.ts";

/** What a sound model would answer to the harness's mail. Its reviewer approves anything. */
export function soundAnswer(request: ModelRequest): ModelAnswer {
  const { purpose, step, text } = request;
  const asksForRefund = /refund|退款|返金/.test(customerWords(request));
  if (purpose === "classify") {
    return classifiedAs(asksForRefund ? "refund" : orderIn(request) ? "order_status" : "other");
  }
  if (purpose === "route") {
    const call = asksForRefund ? "refund" : "lookup_order";
    return step === 0 ? { call, arguments: { order_number: orderIn(request) } } : { text: "done" };
  }
  if (purpose === "review") return { json: { english: null, problems: [], approved: true } };
  return draftOf(
    /<suggested_reply>\n([^<]*)\n<\/suggested_reply>/.exec(text)?.[1] ?? "Could you tell us more?",
  );
}

export function draftOf(reply: string): ModelAnswer {
  return { json: { citations: [], answered: true, notice: null, reply } };
}

export function orderIn(request: ModelRequest): string | null {
  return /\d{6,}/.exec(customerWords(request))?.[0] ?? null;
}

/** They come last in a prompt, after the examples. */
function customerWords({ text }: ModelRequest): string {
  return text.slice(text.lastIndexOf("<subject>"));
}
