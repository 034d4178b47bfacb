import type { ReactNode } from "react";

/** The address comes from a shop or an article, so anything but a web address is shown without a link. */
export function OutsideLink({ url, children }: { url?: string | null; children: ReactNode }): ReactNode {
  if (!url || !/^https?:\/\//i.test(url)) return children;
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
