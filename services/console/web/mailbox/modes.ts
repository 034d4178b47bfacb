import type { Mode } from "../../../../shared/settings/sections/fields.ts";
import type { Option } from "../components/fields.tsx";

export const MODES: Option<Mode>[] = [
  {
    value: "shadow",
    label: "Shadow",
    hint: "Records what it would have done, and does nothing by itself. Keep working from your mail client.",
  },
  { value: "review", label: "Review", hint: "Drafts every reply, and a person approves each one." },
  {
    value: "auto",
    label: "Automatic",
    hint: "Replies by itself when it is confident and every check passes. The rest goes to a person.",
  },
];
