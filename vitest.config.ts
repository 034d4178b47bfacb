import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Ceilings for a busy machine. No test asserts on speed.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    expect: { poll: { timeout: 60_000, interval: 100 } },
    projects: [
      {
        extends: true,
        test: { name: "product", include: ["tests/**/*.test.ts"], exclude: ["tests/install/**"] },
      },
      // These fetch packages, and `npm test` needs no network.
      {
        extends: true,
        test: { name: "install", include: ["tests/install/*.test.ts"], hookTimeout: 420_000 },
      },
    ],
  },
});
