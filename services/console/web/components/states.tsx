import type { UseQueryResult } from "@tanstack/react-query";
import { CloudOff, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Callout } from "./badge.tsx";
import { Button } from "./button.tsx";

export function Empty({
  icon: Icon,
  title,
  children,
  action,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function Loading({ lines = 6 }: { lines?: number }): ReactNode {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      {Array.from({ length: lines }, (_, line) => (
        <span key={line} />
      ))}
    </div>
  );
}

export function LoadFailed({ error, retry }: { error: Error; retry: () => unknown }): ReactNode {
  return (
    <Empty
      icon={CloudOff}
      title="This could not be loaded"
      action={<Button onClick={() => retry()}>Try again</Button>}
    >
      {error.message}
    </Empty>
  );
}

/** Data that is already on screen stays there when a refresh fails. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <LoadFailed error={query.error} retry={query.refetch} /> : <Loading />;
}

export function Problem({ error }: { error: Error | null | undefined }): ReactNode {
  return (
    error && (
      <Callout tone="bad">
        <p className="prose">{error.message}</p>
      </Callout>
    )
  );
}
