import {
  BEGUN,
  insertProposal,
  presentAction,
  type ActionRecord,
} from "../../shared/actions/action-record.ts";
import { json } from "../../shared/database/database.ts";
import { languageModelOf } from "../../shared/model/create-language-model.ts";
import type { Decision, Routing } from "../../shared/pipeline/decision.ts";
import type { Commit, StageHandler, Work } from "../../shared/pipeline/run-stage.ts";
import type { Runtime } from "../../shared/runtime.ts";
import { cancelPending } from "../../shared/tickets/cancel-pending.ts";
import { changeTicket } from "../../shared/tickets/change-ticket.ts";
import { actionConcerns } from "./actions/action-concerns.ts";
import { resume, runApproved, runProposed } from "./actions/run-action.ts";
import { routeInquiry } from "./route-inquiry.ts";
import { doubt, toPerson } from "./tools/tool.ts";

export function routeStage(runtime: Runtime): StageHandler {
  const model = languageModelOf(runtime);
  return async (work) => {
    const { ticket, decision } = work;
    if (!decision) return (tx, held) => changeTicket(tx, held, { stage: "classify" });
    // This pass's own action, or else one that an earlier pass began and no reply has reported.
    const [recorded] = await runtime.db.query<ActionRecord>(
      `SELECT * FROM actions WHERE ticket_id = $1 AND status <> 'cancelled'
       AND (decision_id = $2 OR (status = ANY ($3) AND message_id > $4))
       ORDER BY status = 'approved' DESC, decision_id = $2 DESC NULLS LAST, updated_at DESC, id DESC LIMIT 1`,
      [ticket.id, decision.id, BEGUN, ticket.answeredThrough],
    );
    if (recorded) return store(await takeUp(runtime, work, decision, recorded));
    const routing = await routeInquiry({ ...work, classification: decision.classification, model });
    return act(runtime, work, decision, routing);
  };
}

async function act(
  runtime: Runtime,
  work: Work,
  { classification }: Decision,
  routing: Routing,
): Promise<Commit> {
  const { finding, concerns } = routing;
  if (finding.kind !== "action") return store(routing);
  const attempt = await runProposed(runtime, work, { action: finding.action, concerns, classification });
  const reporting = (action: ActionRecord): Routing => ({
    ...routing,
    finding: { ...finding, action: presentAction(action) },
  });
  switch (attempt.kind) {
    case "outdated":
      return (tx, ticket) => changeTicket(tx, ticket, { stage: "route", attempts: ticket.attempts });
    case "duplicate":
      return store({ ...routing, ...toPerson("already_refunded", attempt.text) });
    case "ran":
      return store({ ...reporting(attempt.action), concerns: actionConcerns(attempt.action) });
    case "held":
      return async (tx, ticket) => {
        await cancelPending(tx, ticket.id);
        const proposed = await insertProposal(tx, ticket, finding.action);
        work.trace.add("action_proposed", { actionId: proposed.id, preview: proposed.preview });
        return store({ ...reporting(proposed), concerns: attempt.concerns })(tx, ticket);
      };
  }
}

async function takeUp(
  runtime: Runtime,
  work: Work,
  decision: Decision,
  recorded: ActionRecord,
): Promise<Routing> {
  let action = recorded;
  if (recorded.status === "approved") action = await runApproved(runtime, work, recorded);
  if (recorded.status === "running") action = await resume(runtime, work, recorded);
  const before = decision.routing?.finding;
  const order = before?.kind === "action" && before.action.id === action.id ? before.order : null;
  const overtaken =
    action.decisionId !== decision.id &&
    `This had already begun, and the customer has not been told: ${action.preview}.`;
  return {
    finding: { kind: "action", action: presentAction(action), order },
    tools: [action.tool],
    concerns: [...doubt("earlier_action", overtaken), ...actionConcerns(action)],
  };
}

function store(routing: Routing): Commit {
  return async (tx, ticket) => {
    await tx.query("UPDATE decisions SET routing = $2 WHERE id = $1", [ticket.decisionId, json(routing)]);
    return changeTicket(tx, ticket, { stage: "respond" });
  };
}
