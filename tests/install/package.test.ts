import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { makeDataFolder } from "../support/data-folder.ts";
import { temporaryFolder } from "../support/programs.ts";
import { copyFromCheckout, QUICKLY, run } from "./checkout.ts";

const SOURCES = {
  async "npm pack"(folder: string) {
    // In the checkout, packing would rebuild `dist` under the other tests.
    const built = join(folder, "built");
    copyFromCheckout(built);
    copyFromCheckout(built, ["dist"]);
    const name = await run(built, "npm", ["pack", "--silent"]);
    return join(built, name.trim().split("\n").at(-1)!);
  },
  async "a git URL"(folder: string) {
    const repository = join(folder, "repository");
    copyFromCheckout(repository);
    const git = (...args: string[]) =>
      run(repository, "git", ["-c", "user.name=Test", "-c", "user.email=test@example.test", ...args]);
    await git("init");
    await git("add", ".");
    await git("commit", "-m", "The sources");
    return `git+file://${repository}`;
  },
};

describe.concurrent.each(Object.entries(SOURCES))("installed from %s", (_, makeSource) => {
  const folder = temporaryFolder("install");
  const project = join(folder, "project");
  const command = join(project, "node_modules", ".bin", "triagedesk");

  beforeAll(async () => {
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), "{}");
    // The encoder's packages are large, and the product must run where they could not be installed.
    await run(project, "npm", ["install", "--omit=optional", ...QUICKLY, await makeSource(folder)]);
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  async function expectConsoleAt(url: string) {
    const page = await (await fetch(url)).text();
    const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)![1]!, url));
    expect([script.status, script.headers.get("content-type")]).toEqual([
      200,
      expect.stringContaining("javascript"),
    ]);
  }

  test("the demo answers mail and serves the console", async () => {
    const demo = startCli(["demo", "--port", "0"], {}, command);
    await demo.printed(/answered +order_status/);
    await demo.printed(/answered +account/);
    await expectConsoleAt((await demo.printed(/http:\/\/[\d.:]+/))[0]);
    expect((await demo.stop()).code).toBe(0);
  });

  test("start offers the first administrator's link and serves the console", async () => {
    const config = join(folder, "settings.yaml");
    const data = await makeDataFolder();
    writeFileSync(config, "classifier: { encoder: none }");
    const product = startCli(["start", "--config", config, "--port", "0", "--data", data], {}, command);
    await expectConsoleAt(await product.ready());
    await product.printed(/\/setup#/);
    expect((await product.stop()).code).toBe(0);
    rmSync(data, { recursive: true });
  });
});
