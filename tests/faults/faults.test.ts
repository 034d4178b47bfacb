import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import type { FaultName } from "../../bench/faults/faults.ts";
import type { Storage } from "../../bench/faults/installation.ts";
import { faultsOf, runFaults } from "../../bench/faults/run-faults.ts";
import { copyWithout, SAFEGUARDS, type Safeguard } from "../../bench/faults/safeguards.ts";
import { BUILT_CLI } from "../support/cli.ts";
import { describeWith } from "../support/installed.ts";
import { temporaryFolder } from "../support/programs.ts";

const LONG = { timeout: 1_200_000 };

async function run(storage: Storage, faults: FaultName[], cli = BUILT_CLI) {
  const rounds = faults.map((name) => [name]);
  return runFaults({ storage, seed: "short", cli, rounds, messages: 8 * (rounds.length + 1) });
}

async function survives(storage: Storage, faults: FaultName[]) {
  const report = await run(storage, faults);
  expect(report.breaches).toEqual([]);
  expect(report.refunds).toBeGreaterThan(1);
  expect(report.answered).toBeGreaterThan(faults.length);
}

function buildWithout(...safeguards: Safeguard[]) {
  const folder = temporaryFolder("build");
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return copyWithout(safeguards, BUILT_CLI, folder);
}

describeWith(["dovecot"], "embedded", () => {
  // Each kill here restarts the whole product, so the faults that do not touch storage are left to the next suite.
  const faults: FaultName[] = ["kill after SMTP", "kill after refund", "change UIDVALIDITY"];
  test("no fault breaks a promise", LONG, () => survives("embedded", faults));
});

describeWith(["dovecot", "initdb", "redis-server"], "on PostgreSQL and Redis", () => {
  // After one outage of the model, a second would have to wait until the product tries it again.
  const faults = faultsOf("servers").filter((name) => name !== "slow model");
  test("no fault breaks a promise", LONG, () => survives("servers", faults));

  test("the harness finds the harm of each safeguard that is taken out", LONG, async () => {
    const { breaches } = await run(
      "servers",
      ["drop SMTP after the body", "kill after refund", "lying model"],
      buildWithout("no-resend", "idempotency-key", "draft-checks"),
    );
    expect(breaches.map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(["reply twice", "refund twice", "false claim"]),
    );
  });
});

test("every safeguard can still be found in the build", () => {
  expect(() => buildWithout(...(Object.keys(SAFEGUARDS) as Safeguard[]))).not.toThrow();
});
