import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const SLOW = /faults\.test|main-job|browser\/|e2e\/|install\//;

/** A slow file that began last would run on alone. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return files.toSorted(
      (one, other) => Number(SLOW.test(other.moduleId)) - Number(SLOW.test(one.moduleId)),
    );
  }
}

export default defineConfig({
  test: {
    // Ceilings for a busy machine. No test asserts on speed.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    // Many tests spend their time waiting for servers, so three keep two cores busy.
    maxWorkers: 3,
    // A test ends before it gains back the time that V8 spends on optimising the embedded database.
    execArgv: ["--liftoff-only"],
    globalSetup: "tests/support/global-setup.ts",
    sequence: { sequencer: SlowFirst },
    expect: { poll: { timeout: 60_000, interval: 100 } },
    projects: [
      {
        extends: true,
        test: { name: "product", include: ["tests/**/*.test.ts"], exclude: ["tests/install/**"] },
      },
      // These fetch packages, and `npm test` needs no network.
      {
        extends: true,
        test: { name: "install", include: ["tests/install/*.test.ts"], hookTimeout: 600_000 },
      },
    ],
  },
});
