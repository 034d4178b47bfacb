import { expect, onTestFinished, test } from "vitest";
import { gatherEvidence } from "../../bench/faults/gather-evidence.ts";
import { judge } from "../../bench/faults/judge.ts";
import { settle } from "../../bench/faults/run-faults.ts";
import { setScene } from "../../bench/faults/scene.ts";
import { describeWith } from "../support/installed.ts";

describeWith(["dovecot"], "a hand-over that the customer follows up", () => {
  test("is judged by the reason that first brought it to review", { timeout: 600_000 }, async () => {
    const scene = await setScene({ storage: "embedded", seed: "follow-up" });
    onTestFinished(() => scene.stop());
    const { product, customers, hooks } = scene;
    await product.untilReady();

    hooks.model = ({ purpose, text }) =>
      purpose === "review" && text.includes(customers.all[0]!.order.number) ? { status: 500 } : undefined;
    const customer = await customers.writeNew("lookup");
    await settle(scene);
    hooks.model = undefined;
    await customers.followUp(customer);
    await settle(scene);

    const evidence = await gatherEvidence(scene);
    const [ticket] = evidence.cases[0]!.tickets;
    expect(ticket).toMatchObject({ reasonCodes: ["with_a_person"], handedOverFor: ["not_reviewed"] });
    expect(judge(evidence, 0).excused["model down at review"]).toBe(1);

    ticket!.handedOverFor = ["low_confidence"];
    expect(judge(evidence, 0).breaches).toContainEqual({
      kind: "needless hand-over",
      detail: expect.stringContaining("[low_confidence]"),
    });
  });
});
