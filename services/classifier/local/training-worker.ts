import { parentPort, workerData } from "node:worker_threads";
import { fitModel, type Model, type TrainingSet } from "./fit-model.ts";

export type TrainingMessage = { done: number; total: number } | { model: Model };

const model = fitModel(workerData as TrainingSet, (done, total) => parentPort!.postMessage({ done, total }));
parentPort!.postMessage({ model });
