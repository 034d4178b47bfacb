import type { Runtime } from "../../../shared/runtime.ts";
import { checkAmong } from "../settings/check-names.ts";

export function checkCategory({ settings }: Runtime, category: string | null | undefined): void {
  const known = settings.current().settings.categories.map(({ id }) => id);
  if (category) checkAmong("category", [category], known);
}
