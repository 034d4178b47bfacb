import type { ReactNode } from "react";
import type { OutputOf } from "../../contract/routes.ts";
import { change, useApi } from "../api/hooks.ts";
import { useFields } from "../components/bind.ts";
import { FormDialog } from "../components/dialog.tsx";
import { EditableList, type Editing } from "../components/editable-list.tsx";
import { TextArea, TextField } from "../components/fields.tsx";
import { Page } from "../components/page.tsx";
import { Loaded } from "../components/states.tsx";

export default function SavedReplies(): ReactNode {
  const query = useApi("listSavedReplies", undefined);
  return (
    <Page title="Saved replies" description="Press R on a ticket to use one.">
      <Loaded query={query}>
        {({ items }) => (
          <EditableList
            title="Shared by everyone"
            noun="a reply"
            rows={items}
            nameOf={({ title }) => title}
            columns={[{ title: "Text", cell: ({ text }) => <span className="muted clamp">{text}</span> }]}
            empty="None yet."
            editor={SavedReplyEditor}
          />
        )}
      </Loaded>
    </Page>
  );
}

function SavedReplyEditor({ row, onClose }: Editing<OutputOf<"createSavedReply">>): ReactNode {
  const [reply, field] = useFields({ title: row?.title ?? "", text: row?.text ?? "" });
  const save = (): Promise<unknown> =>
    row
      ? change("updateSavedReply", { ...reply, id: row.id }, "listSavedReplies")
      : change("createSavedReply", reply, "listSavedReplies");
  const remove = row && {
    warning: "It is removed for everyone.",
    run: () => change("deleteSavedReply", { id: row.id }, "listSavedReplies"),
  };
  return (
    <FormDialog
      title={row?.title ?? "Add a saved reply"}
      submit="Save"
      onSubmit={save}
      remove={remove}
      onClose={onClose}
    >
      <TextField label="Title" required {...field("title")} />
      <TextArea label="Text" rows={10} required {...field("text")} />
    </FormDialog>
  );
}
