import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useDesk } from "../browser/desk.ts";
import { accessibilityFaults, button, field, sees } from "../support/browser.ts";
import { describeWith } from "../support/installed.ts";
import { unpack } from "./record.ts";

describeWith(["chromium"], "the data screen", () => {
  const desk = useDesk();

  test("an administrator downloads a backup, sets retention, and exports and erases a customer", async () => {
    const page = await desk.signIn("Ada");
    await desk.receive({ from: "ana@example.com", subject: "My order", text: "Where is my order 1001?" });
    await page.goto("/settings/data");
    const download = async (name: string) => {
      const [file] = await Promise.all([
        page.waitForEvent("download"),
        page.getByText(name, { exact: true }).click(),
      ]);
      return readFileSync(await file.path());
    };
    expect(JSON.stringify(unpack(await download("Download a backup")))).toContain("My order");

    await field(page, "Days to keep a finished ticket").fill("90");
    await sees(page, /Once this is saved, .* deleted for good/);
    await button(page, "Save").click();
    await expect.poll(() => desk.product.runtime.settings.current().settings.retention).toEqual({ days: 90 });

    await field(page, "Customer's address").fill("Ana@example.com");
    await button(page, "Look up").click();
    await sees(page, "Found 1 ticket, 2 messages");
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(JSON.parse(String(await download("Export"))).tickets).toMatchObject([{ subject: "My order" }]);
    await button(page, "Erase").click();
    await button(page, "Erase for good").click();
    await sees(page, "Erased 1 ticket");
    expect((await desk.product.api("/tickets")).items).toEqual([]);
  });
});
