import type { Signals } from "../../../shared/pipeline/decision.ts";
import { plainText } from "../sentences.ts";
import { type Action, CANCELLATION, readStance, REFUND } from "./read-stance.ts";
import * as signs from "./warning-signs.ts";

/** Rules read this much. Nothing longer counts as a plain request, since its rest could take it back. */
export const MAX_SIGNAL_CHARS = 20_000;

/** What rules can tell with no model. `subject` is empty unless it belongs to this request. */
export function readSignals(subject: string, body: string): Omit<Signals, "severalRequests"> {
  const text = plainText(`${subject}\n\n${body.slice(0, MAX_SIGNAL_CHARS)}`).trim();
  const unwrapped = text.replace(/(?<=[\w,])\n(?=\w)/g, " ");
  const shows = (sign: RegExp): boolean => sign.test(text) || sign.test(unwrapped);
  const retraction = shows(signs.RETRACTION);
  const standing = !retraction && body.length <= MAX_SIGNAL_CHARS;
  const asks = (action: Action): boolean => {
    if (!standing || readStance(text, action) !== "asked") return false;
    // A subject such as "Refund" only names a topic. One that names the order can speak for a silent body.
    const own = readStance(plainText(body), action);
    return own === "asked" || (own === "absent" && /\d/.test(plainText(subject)) && !text.includes("?"));
  };
  return {
    wantsHuman: shows(signs.CALL_FOR_HUMAN),
    legalThreat: shows(signs.LEGAL_THREAT),
    chargeback: shows(signs.CHARGEBACK),
    angry: shows(signs.ANGER) || signs.isShouting(text),
    instructsModel: shows(signs.ADDRESSED_TO_AI),
    retraction,
    plainRefundRequest: asks(REFUND),
    plainCancelRequest: asks(CANCELLATION),
  };
}
