import type { Role } from "../../contract/route.ts";
import type { Option } from "../components/fields.tsx";

export const ROLE_NAMES: Record<Role, string> = { agent: "Agent", admin: "Administrator" };

export const ROLES: Option<Role>[] = [
  { value: "agent", label: ROLE_NAMES.agent, hint: "Works on tickets and sees the dashboard." },
  { value: "admin", label: ROLE_NAMES.admin, hint: "Also changes settings, users and tokens." },
];
