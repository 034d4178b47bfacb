import type { Runtime } from "../../../shared/runtime.ts";

/** Puts people's new judgements into use. Only `active` examples are trained on. */
export async function admitExamples({ db }: Runtime): Promise<void> {
  await db.query("UPDATE examples SET status = 'active' WHERE status = 'pending'");
}
