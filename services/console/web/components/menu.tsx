import type { LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  shortcut?: string;
  run: () => void;
}

export function Menu({ items, children }: { items: MenuItem[]; children: ReactNode }): ReactNode {
  return (
    // A modal menu locks scrolling with an injected style, which the content security policy forbids.
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
          {items.map(({ label, icon: Icon, shortcut, run }) => (
            <DropdownMenu.Item key={label} className="menu-item" onSelect={run}>
              <Icon />
              <span className="grow">{label}</span>
              {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
