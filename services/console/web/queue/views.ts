import {
  Ban,
  CircleAlert,
  CircleDashed,
  Clock,
  Inbox,
  Layers,
  UserRound,
  UsersRound,
  Zap,
  type LucideIcon,
} from "lucide-react";
import type { View } from "../../contract/tickets.ts";

interface ViewEntry {
  view: View;
  label: string;
  icon: LucideIcon;
  empty: string;
}

// prettier-ignore
export const VIEW_LIST: ViewEntry[] = [
  { view: "review", label: "To review", icon: Inbox, empty: "Nothing needs a person. New tickets appear here as they arrive." },
  { view: "mine", label: "Mine", icon: UserRound, empty: "Nothing is assigned to you." },
  { view: "team", label: "My teams", icon: UsersRound, empty: "Nothing is waiting for your teams." },
  { view: "unassigned", label: "Unassigned", icon: CircleDashed, empty: "Every ticket in review has an agent." },
  { view: "failed", label: "Failed", icon: CircleAlert, empty: "A ticket lands here when a tool, a model or sending fails." },
  { view: "waiting", label: "Waiting", icon: Clock, empty: "No customer owes you an answer." },
  { view: "automatic", label: "Sent automatically", icon: Zap, empty: "Replies that went out without a person are listed here." },
  { view: "ignored", label: "Ignored", icon: Ban, empty: "Spam, bounces and automatic replies are kept here, each with its reason." },
  { view: "all", label: "All tickets", icon: Layers, empty: "No mail has arrived yet." },
];
