import { useState, type ReactNode } from "react";
import { useApi } from "../api/hooks.ts";
import { Dialog, FormDialog } from "../components/dialog.tsx";
import { TextArea, TextField } from "../components/fields.tsx";
import { Loaded } from "../components/states.tsx";
import { toast, toastError } from "../components/toasts.tsx";
import type { TicketProps } from "./commands.ts";
import { AssignPicker, CategoryPicker, MergePicker } from "./pickers.tsx";
import { Trace } from "./trace.tsx";

export type DialogName = "assign" | "category" | "merge" | "note" | "customer" | "trace";

interface Props extends TicketProps {
  name: DialogName;
  open: (id: number) => void;
  onClose: () => void;
}

export function TicketDialogs({ name, ticket, commands: { give }, open, onClose }: Props): ReactNode {
  const [text, setText] = useState(name === "customer" ? (ticket.customer ?? "") : "");
  const trace = useApi("getTrace", { id: ticket.id }, { enabled: name === "trace" });
  const merge = async (into: number): Promise<void> => {
    await give("merge", { into });
    toast(`#${ticket.id} merged into #${into}.`);
    open(into);
  };
  switch (name) {
    case "assign":
      return (
        <AssignPicker
          onPick={(to) => give("assign", { ...to, step: undefined }).catch(toastError)}
          onClose={onClose}
        />
      );
    case "category":
      return (
        <CategoryPicker
          onPick={(category) => give("recategorise", { category }).catch(toastError)}
          onClose={onClose}
        />
      );
    case "merge":
      return (
        <MergePicker ticket={ticket} onPick={(into) => merge(into).catch(toastError)} onClose={onClose} />
      );
    case "note":
      return (
        <FormDialog
          title="Add a note"
          submit="Add note"
          onSubmit={() => give("addNote", { text, step: undefined })}
          onClose={onClose}
        >
          <TextArea label="Note" hint="Only your team sees it." required value={text} onChange={setText} />
        </FormDialog>
      );
    case "customer":
      return (
        <FormDialog
          title="Correct the address"
          submit="Save"
          onSubmit={() => give("correctCustomer", { customer: text })}
          onClose={onClose}
        >
          <TextField label="Replies go to" type="email" required value={text} onChange={setText} />
        </FormDialog>
      );
    case "trace":
      return (
        <Dialog title={`Trace of #${ticket.id}`} wide onClose={onClose}>
          <Loaded query={trace}>{({ items }) => <Trace events={items} />}</Loaded>
        </Dialog>
      );
  }
}
