import { startStage } from "../../shared/pipeline/start-stage.ts";
import { repeat, stopAll } from "../../shared/repeat.ts";
import type { Runtime, Service } from "../../shared/runtime.ts";
import { followActions } from "./actions/follow-actions.ts";
import { routeStage } from "./route-stage.ts";

const FOLLOW_INTERVAL_MS = 1000;

export function startRouter(runtime: Runtime): Service {
  const parts = [
    startStage(runtime, "route", routeStage(runtime)),
    repeat("follow actions", FOLLOW_INTERVAL_MS, runtime.log, () => followActions(runtime)),
  ];
  return { stop: () => stopAll(parts) };
}
