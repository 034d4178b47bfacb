import { navigate } from "wouter/use-browser-location";
import type { TicketDetail } from "../../contract/tickets.ts";
import { toast, toastError } from "../components/toasts.tsx";
import { giveCommand } from "./commands.ts";
import { keepEdit } from "./kept-edit.ts";

/** Automatic replies aside, since they ask nothing of the reader. */
export function newestMessageId({ messages }: TicketDetail): number {
  return Math.max(0, ...messages.filter(({ author }) => author !== "automatic").map(({ id }) => id));
}

export function toAttachment(
  file: File,
): Promise<{ filename: string; contentType?: string; content: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("error", () =>
      reject(new Error(`${file.name} could not be read. Attach it again.`)),
    );
    reader.addEventListener("load", () => {
      const url = reader.result as string;
      resolve({
        filename: file.name,
        contentType: file.type || undefined,
        content: url.slice(url.lastIndexOf(",") + 1),
      });
    });
    reader.readAsDataURL(file);
  });
}

/** Takes a reply back and returns to its ticket, with what the agent wrote in the editor again. */
export function undoSend(userId: number, sent: TicketDetail, files: File[] = []): void {
  const text = sent.replies.at(-1)?.body ?? "";
  giveCommand("undo", { id: sent.id }).then((ticket) => {
    const untouched = text === ticket.draft?.text.trim() && files.length === 0;
    keepEdit(userId, sent, untouched ? null : { text, seenMessageId: newestMessageId(sent), files });
    navigate(`/tickets/${sent.id}${location.pathname.startsWith("/tickets") ? location.search : ""}`);
    toast("Nothing was sent.");
  }, toastError);
}
