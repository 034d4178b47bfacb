import { Plus, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { DeclaredTool } from "../../../../shared/settings/sections/shop.ts";
import type { Settings } from "../../../../shared/settings/settings.ts";
import { bind, useFields, type Bound } from "../components/bind.ts";
import { Button, IconButton } from "../components/button.tsx";
import { FormDialog } from "../components/dialog.tsx";
import { EditableList, type Editing } from "../components/editable-list.tsx";
import {
  CheckboxesField,
  SECRET,
  SelectField,
  SwitchField,
  TextArea,
  TextField,
} from "../components/fields.tsx";
import { words } from "../format.ts";
import { categoryOptions, useDesk } from "../shell/desk.ts";
import {
  Managed,
  replace,
  saveSections,
  SectionCard,
  SettingsPage,
  useOpened,
  useStored,
} from "./editing.tsx";
import { IdField } from "./id-field.tsx";

export default function Integrations(): ReactNode {
  return (
    <SettingsPage title="Integrations">
      <SectionCard
        name="notifications"
        title="Notifications"
        description="Sent when a ticket needs a person or something fails."
      >
        {(notifications) => <NotificationFields {...notifications} />}
      </SectionCard>
      <Tools />
    </SettingsPage>
  );
}

function NotificationFields(notifications: Bound<Settings["notifications"]>): ReactNode {
  const field = bind(notifications);
  const { value: webhooks, onChange } = field("webhooks");
  const newSecret = (): string =>
    `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(24))))}`;
  return (
    <>
      <TextField label="Slack incoming webhook" {...SECRET} {...field("slackUrl")} />
      {webhooks.map((value, index) => {
        const webhook = bind({ value, onChange: (next) => onChange(webhooks.with(index, next)) });
        return (
          <div key={index} className="row field-row">
            <TextField label="Webhook URL" type="url" required {...webhook("url")} />
            <TextField label="Signing secret (hidden once saved)" required {...webhook("secret")} />
            <IconButton
              label="Remove this webhook"
              icon={X}
              onClick={() => onChange(webhooks.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <div>
        <Button icon={Plus} onClick={() => onChange([...webhooks, { url: "", secret: newSecret() }])}>
          Add a webhook
        </Button>
      </div>
    </>
  );
}

function Tools(): ReactNode {
  return (
    <Managed names={["tools"]}>
      <EditableList
        title="Your own tools"
        description="HTTP endpoints that a language model may call."
        noun="a tool"
        rows={useStored().settings.tools}
        nameOf={({ name }) => name}
        columns={[
          { title: "Access", cell: ({ access }) => words(access) },
          { title: "Categories", cell: ({ categories }) => categories.map(words).join(", ") },
        ]}
        empty="None yet."
        editor={ToolEditor}
      />
    </Managed>
  );
}

const BLANK: DeclaredTool = {
  name: "",
  description: "",
  url: "",
  access: "read",
  arguments: { type: "object", properties: {} },
  categories: [],
  needsApproval: true,
};

function parseArguments(text: string): DeclaredTool["arguments"] {
  try {
    return JSON.parse(text) as DeclaredTool["arguments"];
  } catch (cause) {
    throw new Error(`The arguments are not valid JSON. ${(cause as SyntaxError).message}`, { cause });
  }
}

function ToolEditor({ row, onClose }: Editing<DeclaredTool>): ReactNode {
  const seen = useOpened();
  const [tool, field] = useFields(row ?? BLANK);
  const [schema, setSchema] = useState(JSON.stringify(tool.arguments, null, 2));
  const save = (next?: DeclaredTool): Promise<void> =>
    saveSections(seen, { tools: replace(seen.settings.tools, row, next) });
  return (
    <FormDialog
      title={row?.name ?? "Add a tool"}
      wide
      submit="Save"
      onSubmit={async () => save({ ...tool, arguments: parseArguments(schema) })}
      remove={row && { warning: "It will no longer be offered to the model.", run: () => save() }}
      onClose={onClose}
    >
      {!row && <IdField label="Name" {...field("name")} />}
      <TextField label="What it does" required {...field("description")} />
      <div className="columns">
        <TextField label="URL" type="url" required {...field("url")} />
        <TextField label="Bearer token" {...SECRET} {...field("token")} />
        <SelectField
          label="Access"
          options={[
            { value: "read", label: "Only reads" },
            { value: "write", label: "Changes something" },
          ]}
          {...field("access")}
        />
      </div>
      {tool.access === "write" && (
        <SwitchField label="A person approves each call" {...field("needsApproval")} />
      )}
      <CheckboxesField
        label="Categories that may use it"
        options={categoryOptions(useDesk())}
        {...field("categories")}
      />
      <TextArea
        label="Arguments"
        hint="A JSON Schema."
        rows={6}
        spellCheck={false}
        value={schema}
        onChange={setSchema}
      />
    </FormDialog>
  );
}
