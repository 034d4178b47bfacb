import { only } from "../../shared/database/database.ts";
import type { Encoder } from "../../shared/encoder/encoder.ts";
import { reportHealth } from "../../shared/health.ts";
import { repeat, type Stoppable } from "../../shared/repeat.ts";
import type { Runtime } from "../../shared/runtime.ts";
import type { Settings } from "../../shared/settings/settings.ts";
import { admitExamples } from "./learning/admit-examples.ts";
import { rememberTraining } from "./learning/remember-training.ts";
import type { LocalClassifier } from "./local/train-classifier.ts";
import { openEncoder, withoutEncoder } from "./open-encoder.ts";
import { loadLearnedExamples } from "./train-local.ts";

const POLL_INTERVAL_MS = 2000;

export interface ServingModel extends Stoppable {
  current(): LocalClassifier;
  /** Null until it has loaded, and when there is none. */
  encoder(): Encoder | null;
}

/** Resolves with a model trained on words alone. Later ones are trained off this thread and swapped in whole. */
export async function serveLocal(runtime: Runtime): Promise<ServingModel> {
  const { db, env, log } = runtime;
  let encoder: Encoder | null = null;
  let encoderName: string | undefined;
  let trainedOn: string | undefined;
  let training = false;
  let stopped = false;
  const train = rememberTraining(() => ({ encoder, cacheDir: env.cacheDir }));

  async function setEncoder(loaded: Encoder | null, problem: string | null): Promise<void> {
    if (stopped) return;
    encoder = loaded;
    if (problem) log.warn(problem);
    await reportHealth(db, "encoder", problem);
  }

  async function followEncoderSetting(): Promise<void> {
    const name = runtime.settings.current().settings.classifier.encoder;
    if (name === encoderName) return;
    encoderName = name;
    let tenths = -1;
    const opened = await openEncoder(name, env, (done, total) => {
      if (Math.floor((10 * done) / total) <= tenths) return;
      tenths = Math.floor((10 * done) / total);
      log.info(`Fetching the sentence encoder, once: ${tenths * 10}% of ${Math.round(total / 1e6)} MB`);
    });
    if (name === encoderName) await setEncoder(opened.encoder, opened.problem);
  }

  async function trainIfChanged(): Promise<LocalClassifier | null> {
    const { settings } = runtime.settings.current();
    const used = encoder;
    const inputs = await describeInputs(runtime, settings, used);
    if (inputs === trainedOn) return null;
    const learned = await loadLearnedExamples(db);
    try {
      const trained = await train(settings, learned);
      trainedOn = inputs;
      log.info(
        { version: trained.version, learned: learned.length, encoder: used?.name },
        "Trained the classifier",
      );
      return trained;
    } catch (error) {
      if (!used) throw error;
      await setEncoder(null, withoutEncoder(error));
      return null;
    }
  }

  async function retrain(): Promise<void> {
    if (training) return;
    training = true;
    try {
      model = (await trainIfChanged()) ?? model;
      await admitExamples(db, runtime.settings.current().settings, train);
      model = (await trainIfChanged()) ?? model;
    } finally {
      training = false;
    }
  }

  let model = (await trainIfChanged())!;
  const warn = (err: unknown): void => {
    if (!stopped) log.warn({ err }, "The classifier could not be updated; the last one keeps serving");
  };
  const polling = repeat("update the classifier", POLL_INTERVAL_MS, log, async () => {
    // Neither is awaited: a download or a training must not hold up a shutdown.
    followEncoderSetting().catch(warn);
    retrain().catch(warn);
  });
  return {
    current: () => model,
    encoder: () => encoder,
    stop() {
      stopped = true;
      return polling.stop();
    },
  };
}

/** Changes when anything that a training reads does, and not for a new threshold or team. */
async function describeInputs({ db }: Runtime, settings: Settings, encoder: Encoder | null): Promise<string> {
  const { learned } = only(
    await db.query<{ learned: string | null }>(
      `SELECT md5(string_agg(concat_ws(' ', id, category, traffic, updated_at), ',' ORDER BY id)) AS learned
       FROM examples WHERE status = 'active'`,
    ),
  );
  const given = settings.categories.map((each) => [
    each.id,
    each.description,
    each.examples,
    each.starterExamples,
    each.removedExamples,
  ]);
  return JSON.stringify([learned, given, encoder?.name]);
}
