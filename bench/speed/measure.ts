import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { anOrder } from "../../tests/support/orders.ts";
import { compose, startOutsideWorld, type OutsideWorld } from "../../tests/support/outside-world.ts";
import { until } from "../../tests/support/programs.ts";
import type { StartSubject, Subject } from "./subjects.ts";

const TIMEOUT_MS = 3_600_000;
const QUIET_MS = 60_000;
const FIRST_ORDER = 100_000;
const STAGED_AT_ONCE = 250;
const QUESTIONS = [
  ["My order", "Hello,\n\nWhere is my order NUMBER?\n\nThanks,\nSam"],
  [
    "Delivery",
    "Has order #NUMBER shipped yet?\n\nOn 3 Nov 2025, Acme <support@example.test> wrote:\n> Thank you for your order.",
  ],
  ["订单查询", "你好，请问我的订单NUMBER发货了吗？"],
  ["配送について", "お世話になっております。\n注文NUMBERはいつ届きますか。\nよろしくお願いいたします。"],
] as const;

export interface Burst {
  /** From the mail's arrival to the last reply. */
  perSecond: number;
  /** From the first reply to the last. */
  steadyPerSecond: number;
  /** Each process with its children. */
  peakMegabytes: Record<string, number>;
}

/** `count` messages arrive at once, each from its own customer. Every one must be answered. */
export function measureBurst(start: StartSubject, count: number): Promise<Burst> {
  return withSubject(start, async (world, subject, repliedAt) => {
    const imap = await world.dovecot.client();
    await stage(world, count);
    await imap.mailboxOpen("Staged");
    await imap.messageCopy("1:*", "INBOX");
    const arrivedAt = performance.now();
    await imap.mailboxClose();

    const peakMegabytes: Record<string, number> = {};
    do {
      if (performance.now() - (repliedAt.at(-1) ?? arrivedAt) > QUIET_MS) {
        throw new Error(`Only ${repliedAt.length} of ${count} messages were answered`);
      }
      await sleep(1000);
      for (const [name, megabytes] of await residentMegabytes(subject)) {
        peakMegabytes[name] = Math.max(peakMegabytes[name] ?? 0, megabytes);
      }
    } while (repliedAt.length < count);
    const [first, last] = [repliedAt[0]!, repliedAt.at(-1)!];
    return {
      perSecond: (1000 * count) / (last - arrivedAt),
      steadyPerSecond: (1000 * (count - 1)) / (last - first),
      peakMegabytes,
    };
  });
}

/** Messages arrive one at a time, after a pause. Gives the 95th percentile from arrival to reply. */
export function measureIdleLatencyMs(start: StartSubject, count: number): Promise<number> {
  return withSubject(start, async (world, _, repliedAt) => {
    const times: number[] = [];
    for (let index = 0; index < count; index++) {
      await sleep(1000);
      await world.dovecot.deliver(await question(world, index));
      const arrivedAt = performance.now();
      times.push((await until("a reply", () => repliedAt[index], TIMEOUT_MS)) - arrivedAt);
    }
    return times.sort((a, b) => a - b)[Math.ceil(0.95 * count) - 1]!;
  });
}

async function withSubject<Result>(
  start: StartSubject,
  measure: (world: OutsideWorld, subject: Subject, repliedAt: number[]) => Promise<Result>,
): Promise<Result> {
  const repliedAt: number[] = [];
  // A server that parsed what it took would slow the floor most, and flatter the ratios.
  const world = await startOutsideWorld({
    onData: (stream, _session, done) =>
      stream.resume().on("end", () => {
        repliedAt.push(performance.now());
        done();
      }),
  });
  const subject = await start(world);
  try {
    return await measure(world, subject, repliedAt);
  } finally {
    await subject.stop();
    await world.stop();
  }
}

/** Fills the folder `Staged` by way of small ones, as Dovecot reads a whole Maildir at each append. */
async function stage(world: OutsideWorld, count: number): Promise<void> {
  const imap = await world.dovecot.client();
  await imap.mailboxCreate("Staged");
  for (let start = 0; start < count; start += STAGED_AT_ONCE) {
    const { path } = await imap.mailboxCreate(`From ${start}`);
    for (let index = start; index < Math.min(count, start + STAGED_AT_ONCE); index++) {
      await imap.append(path, await question(world, index));
    }
    await imap.mailboxOpen(path);
    await imap.messageCopy("1:*", "Staged");
    await imap.mailboxClose();
    await imap.mailboxDelete(path);
  }
}

async function question({ shop }: OutsideWorld, index: number): Promise<Buffer> {
  const number = String(FIRST_ORDER + index);
  const from = `customer${number}@example.com`;
  const [subject, text] = QUESTIONS[index % QUESTIONS.length]!;
  shop.orders.push(anOrder({ number, email: from }));
  return (await compose({ from, subject, text: text.replace("NUMBER", number) })).raw;
}

async function residentMegabytes({ processes }: Subject): Promise<[string, number][]> {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,rss="]);
  const rows = stdout.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  return processes.map(({ name, pid }) => {
    const own = rows.filter(([id, parent]) => id === pid || parent === pid);
    return [name, Math.round(own.reduce((sum, [, , kilobytes = 0]) => sum + kilobytes, 0) / 1024)];
  });
}
