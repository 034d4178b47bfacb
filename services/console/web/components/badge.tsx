import { CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export type Tone = "neutral" | "accent" | "good" | "warn" | "bad";

interface Toned {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, children }: Toned): ReactNode {
  return (
    <span className={`badge tone-${tone}`}>
      {Icon && <Icon />}
      <span className="truncate">{children}</span>
    </span>
  );
}

const ICONS = { neutral: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

export function Callout({ tone = "neutral", icon: Icon = ICONS[tone], children }: Toned): ReactNode {
  return (
    <div className={`callout tone-${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon />
      <div className="grow">{children}</div>
    </div>
  );
}

export function Avatar({ name }: { name: string }): ReactNode {
  return (
    <span className="avatar" aria-hidden>
      {/[\p{L}\p{N}]/u.exec(name)?.[0].toUpperCase() ?? "?"}
    </span>
  );
}

/** A bar beside a figure that is also given in words. */
export function Meter({ share, color }: { share: number; color?: string }): ReactNode {
  return (
    <div className="meter grow" aria-hidden>
      <span style={{ width: `${share * 100}%`, background: color }} />
    </div>
  );
}
