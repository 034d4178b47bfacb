import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "./job.ts";

const PAUSE_MS = 100;
/** On a desk that is never idle, the backtest still gets a short turn this often. */
const LONGEST_WAIT_MS = 3000;

/** Waits while fresh mail is being worked on. Throws once the job is to end. */
export async function giveWay({ runtime, signal }: Job): Promise<void> {
  for (let waited = 0; waited < LONGEST_WAIT_MS; waited += PAUSE_MS) {
    // A ticket that has long been due is waiting for a service that is not running, and not for the processor.
    const due = await runtime.db.query(
      `SELECT FROM tickets WHERE stage IN ('classify', 'route', 'respond')
         AND run_at BETWEEN now() - interval '10 minutes' AND now() LIMIT 1`,
    );
    if (due.length === 0) break;
    await sleep(PAUSE_MS, undefined, { signal });
  }
  signal.throwIfAborted();
}
