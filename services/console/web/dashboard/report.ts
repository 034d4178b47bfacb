import type { OutputOf } from "../../contract/routes.ts";
import type { Filter } from "../queue/filter.ts";

/** What each part of the dashboard is given. */
export interface Report {
  figures: OutputOf<"getDashboard">;
  /** The address of the tickets behind a figure, within the chosen period. */
  linkTo: (filter: Filter) => string;
}
