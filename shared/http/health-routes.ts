import type { IncomingMessage, ServerResponse } from "node:http";

export type Middleware = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

/** `/healthz` and `/readyz`, which every process serves. Works as Express middleware and without Express. */
export function healthRoutes(isReady: () => boolean | Promise<boolean>): Middleware {
  return (request, response, next) => {
    const answer = (ok: boolean): void => {
      response.writeHead(ok ? 200 : 503, { "Content-Type": "application/json", "Cache-Control": "no-store" });
      response.end(JSON.stringify({ status: ok ? "ok" : "not ready" }));
    };
    const path = request.url?.split("?")[0];
    if (path === "/healthz") answer(true);
    else if (path === "/readyz") Promise.resolve(isReady()).then(answer, () => answer(false));
    else next();
  };
}
