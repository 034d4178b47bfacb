import { expect, test } from "vitest";
import { trainClassifier } from "../../services/classifier/local/train-classifier.ts";

test("a worker thread trains the same model as the main thread", async () => {
  const examples = [
    { text: "I want a refund", label: "refund" },
    { text: "Where is my parcel?", label: "order_status" },
  ];
  const inline = await trainClassifier(examples, { encoder: null, inline: true });
  const threaded = await trainClassifier(examples, { encoder: null });
  expect(await threaded.predict(["refund please"])).toEqual(await inline.predict(["refund please"]));
});
