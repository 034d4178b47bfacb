import { aHistory, asMbox } from "../../tests/proof/past-mail.ts";
import { until } from "../../tests/support/programs.ts";
import type { StartSubject } from "./subjects.ts";

const PAST_CUSTOMERS = 20_000;
const START_TIMEOUT_MS = 600_000;
const TOKEN = "the-benchmark-administrator-token";

/** The product in the middle of a backtest, which must outlast the measurement. */
export function duringBacktest(product: (variables: Record<string, string>) => StartSubject): StartSubject {
  return async (world) => {
    const subject = await product({ TRIAGEDESK_API_TOKEN: TOKEN })(world);
    const call = async (path: string, body?: Buffer): Promise<{ id: number; phase: string }> => {
      const response = await fetch(`${subject.url}/api/v1/backtests/${path}`, {
        headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/mbox" },
        ...(body && { method: "POST", body: new Uint8Array(body) }),
      });
      if (!response.ok) throw new Error(await response.text());
      return (await response.json()) as { id: number; phase: string };
    };
    const { id } = await call("mbox", asMbox(aHistory(PAST_CUSTOMERS).inbox.map(({ raw }) => raw)));
    const isReplaying = async (): Promise<boolean> => (await call(String(id))).phase === "replaying";
    await until("the replay", isReplaying, START_TIMEOUT_MS);
    return {
      ...subject,
      async stop() {
        const outlasted = await isReplaying();
        await subject.stop();
        if (!outlasted) console.log("The backtest ended too soon, so the next figure is too low.");
      },
    };
  };
}
