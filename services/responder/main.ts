import { startStage } from "../../shared/pipeline/start-stage.ts";
import { repeat, stopAll } from "../../shared/repeat.ts";
import type { Runtime, Service } from "../../shared/runtime.ts";
import { openArticles, type Articles } from "./articles/open-articles.ts";
import { respondStage } from "./respond-stage.ts";

// A search looks for changes itself. This has them embedded, and faults reported, before one comes.
const REFRESH_INTERVAL_MS = 30_000;

export function startResponder(runtime: Runtime): Service & { articles: Articles } {
  const articles = openArticles(runtime);
  const parts = [
    repeat("index articles", REFRESH_INTERVAL_MS, runtime.log, () =>
      articles.refresh(runtime.settings.current().settings),
    ),
    startStage(runtime, "respond", respondStage(runtime, articles)),
  ];
  return {
    articles,
    async stop() {
      await stopAll(parts);
      await articles.stop();
    },
  };
}
