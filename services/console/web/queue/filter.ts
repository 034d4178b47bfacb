import { useSearch } from "wouter";
import type { InputOf } from "../../contract/routes.ts";
import { ticketFilterSchema } from "../../contract/tickets.ts";

export type Filter = InputOf<"exportTickets">;

/** The filter lives in the address, so that any list can be linked to. */
export function useFilter(): Filter {
  const fields = [...new URLSearchParams(useSearch())].filter(([name]) => name in ticketFilterSchema.shape);
  return { view: "review", ...Object.fromEntries(fields) };
}

export function queueLink(filter: Filter, ticketId?: number): string {
  const fields = Object.entries(filter)
    .filter(
      ([name, value]) => value !== undefined && value !== "" && !(name === "view" && value === "review"),
    )
    .map(([name, value]) => [name, String(value)]);
  const query = new URLSearchParams(fields).toString();
  return `/tickets${ticketId ? `/${ticketId}` : ""}${query && `?${query}`}`;
}
