import { parentPort, workerData } from "node:worker_threads";
import type { Example } from "./example.ts";
import { fitModel } from "./fit-model.ts";

parentPort?.postMessage(fitModel(workerData as Example[]));
