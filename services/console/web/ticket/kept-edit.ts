import type { TicketDetail } from "../../contract/tickets.ts";
import { createStore } from "../components/store.ts";

/** A reply that an agent has begun and not sent. */
export interface Edit {
  text: string;
  /** The newest message that they had seen. */
  seenMessageId: number;
  /** Kept until the page is reloaded; the rest is kept in the browser's storage. */
  files: File[];
}

type EditedTicket = Pick<TicketDetail, "id" | "createdAt">;

const edits = createStore<Record<string, Edit | null>>({});
const prefixOf = (userId: number): string => `edit:${userId}:`;

/** Numbers come round again at one address: after the demo, in a new data folder, or after a restore. */
function keyOf(userId: number, { id, createdAt }: EditedTicket): string {
  return `${prefixOf(userId)}${id}:${createdAt}`;
}

export function keepEdit(userId: number, ticket: EditedTicket, edit: Edit | null): void {
  const key = keyOf(userId, ticket);
  edits.set({ ...edits.get(), [key]: edit });
  if (edit) localStorage.setItem(key, JSON.stringify({ ...edit, files: [] }));
  else localStorage.removeItem(key);
}

export function useEdit(userId: number, ticket: EditedTicket): Edit | null {
  const key = keyOf(userId, ticket);
  return edits.use()[key] ?? (JSON.parse(localStorage.getItem(key) ?? "null") as Edit | null);
}

/** Customers' details should not stay on a shared computer. */
export function forgetEdits(userId: number): void {
  for (const key of Object.keys(localStorage))
    if (key.startsWith(prefixOf(userId))) localStorage.removeItem(key);
}
