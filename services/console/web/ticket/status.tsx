import { LoaderCircle, Merge, Send } from "lucide-react";
import type { ReactNode } from "react";
import type { TicketDetail } from "../../contract/tickets.ts";
import { Callout } from "../components/badge.tsx";
import { Button } from "../components/button.tsx";
import { useDesk } from "../shell/desk.ts";
import { undoSend } from "./send-reply.ts";

const WORKING = {
  classify: "Reading the message…",
  route: "Running tools…",
  respond: "Drafting a reply…",
  send: "Sending the reply…",
};

/** What is happening to the ticket, or where it has gone. */
export function Status({ ticket, open }: { ticket: TicketDetail; open: (id: number) => void }): ReactNode {
  const { me } = useDesk();
  const { mergedInto, stage } = ticket;
  if (mergedInto) {
    return (
      <Callout icon={Merge}>
        Merged into{" "}
        <button className="link" onClick={() => open(mergedInto)}>
          ticket #{mergedInto}
        </button>
        .
      </Callout>
    );
  }
  if (ticket.undoUntil) {
    return (
      <Callout tone="accent" icon={Send}>
        <div className="row">
          <span className="grow">The reply is about to go out.</span>
          <Button onClick={() => undoSend(me.id, ticket)}>Undo</Button>
        </div>
      </Callout>
    );
  }
  return (
    stage && (
      <Callout tone="accent" icon={LoaderCircle}>
        {WORKING[stage]}
      </Callout>
    )
  );
}
