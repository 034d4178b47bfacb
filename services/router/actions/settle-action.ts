import type { ActionRecord } from "../../../shared/actions/action-record.ts";
import { json, type Queryable } from "../../../shared/database/database.ts";
import { codeOf, messageOf } from "../../../shared/errors.ts";
import { addEvents, type Trace } from "../../../shared/pipeline/trace.ts";
import { isRetryable, pauseAfter, RETRIES, traceCall, type Call } from "../tools/call-tool.ts";
import type { Effect, Settlement } from "./effect.ts";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** Until then a lost call may still land, and its key is still good. Shops keep keys for a day. */
export const IN_FLIGHT_MS = HOUR_MS;
const SOONEST_CHECK_MS = 2000;
const LONGEST_WAIT_MS = 6 * HOUR_MS;
/** Banks return a refund that Stripe has reported as paid for up to 30 days. */
const FOLLOW_MS = 31 * DAY_MS;

/** The only place where a change is made. The action must be on record as `running`. */
export async function makeChange(
  action: ActionRecord,
  effect: Effect,
  trace: Trace,
  resumed: boolean,
): Promise<Settlement> {
  let mayHaveLanded = resumed;
  for (let attempt = 0; ; attempt++) {
    const found = mayHaveLanded && effect.findable ? await lookFor(action, effect, trace) : null;
    if (found) return found;
    try {
      return await traceCall(trace, callOf(action, action.tool), () => effect.make(action));
    } catch (error) {
      const result = { error: messageOf(error) };
      // A refusal speaks only for its own attempt.
      if (codeOf(error) === "refused" && !mayHaveLanded) return { status: "failed", result };
      mayHaveLanded = true;
      if (attempt === RETRIES || !effect.repeatable || !isRetryable(error)) {
        return (await lookFor(action, effect, trace)) ?? { status: "unknown", result };
      }
      await pauseAfter(attempt);
    }
  }
}

/** Asks what became of an action that has begun, and changes nothing outside. */
export async function askOutcome(
  action: ActionRecord,
  effect: Effect | null,
  trace: Trace,
): Promise<Settlement> {
  const unchanged: Settlement =
    action.status === "running"
      ? { status: "unknown", result: { error: "Triagedesk stopped during the call." } }
      : { status: action.status as Settlement["status"], result: action.result ?? {} };
  if (effect?.target !== action.target) return unchanged;
  const found = await lookFor(action, effect, trace);
  const absent =
    found === null && effect.findable && unchanged.status === "unknown" && ageOf(action) > IN_FLIGHT_MS;
  return absent
    ? { status: "failed", result: { error: "The shop has no record of it." } }
    : (found ?? unchanged);
}

/** Stores a settlement unless the action has moved on meanwhile, as when a person has settled it. */
export async function recordSettlement(
  tx: Queryable,
  action: ActionRecord,
  { status, result }: Settlement,
  effect: Effect | null,
): Promise<ActionRecord | undefined> {
  const changed = status !== action.status;
  const [stored] = await tx.query<ActionRecord>(
    `UPDATE actions SET status = $3, result = $4, check_at = $5, updated_at = CASE WHEN $6 THEN now() ELSE updated_at END
     WHERE id = $1 AND (status = $2 OR ($2 = 'running' AND status = 'unknown')) RETURNING *`,
    [action.id, action.status, status, json(result), nextCheck(action, status, effect), changed],
  );
  if (stored?.ticketId && changed) {
    const data = { actionId: action.id, preview: action.preview, result };
    await addEvents(tx, stored.ticketId, [{ type: `action_${status}`, data }]);
  }
  return stored;
}

export function ageOf({ startedAt, createdAt }: ActionRecord): number {
  return Date.now() - (startedAt ?? createdAt).getTime();
}

function nextCheck(action: ActionRecord, status: Settlement["status"], effect: Effect | null): Date | null {
  const age = ageOf(action);
  if (status === "failed" || (status !== "pending" && age > FOLLOW_MS)) return null;
  if (status === "succeeded")
    return effect?.reversible ? new Date(Date.now() + Math.min(DAY_MS, age + HOUR_MS)) : null;
  return new Date(Date.now() + Math.min(LONGEST_WAIT_MS, SOONEST_CHECK_MS + age / 2));
}

/** Undefined when the shop could not be asked. */
function lookFor(action: ActionRecord, effect: Effect, trace: Trace): Promise<Settlement | null | undefined> {
  return traceCall(trace, callOf(action, `check_${action.tool}`), () => effect.look(action)).catch(
    () => undefined,
  );
}

function callOf(
  { orderNumber, amount, currency, idempotencyKey, arguments: given }: ActionRecord,
  tool: string,
): Call {
  return {
    tool,
    arguments: { ...(orderNumber === null ? given : { orderNumber, amount, currency }), idempotencyKey },
  };
}
