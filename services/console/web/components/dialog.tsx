import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { Button } from "./button.tsx";
import { Form } from "./form.tsx";

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

/** Open while it is rendered. The native element traps the focus and needs no injected style. */
export function Dialog({ title, onClose, wide, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current!;
    dialog.showModal();
    (dialog.querySelector<HTMLElement>("input:enabled, textarea:enabled, [type=submit]") ?? dialog).focus();
    return () => dialog.close();
  }, []);
  return (
    <dialog
      ref={ref}
      tabIndex={-1}
      className={wide ? "dialog wide" : "dialog"}
      aria-labelledby={id}
      onCancel={(event) => event.target === ref.current && onClose()}
    >
      <header className="row">
        <h2 id={id} className="grow truncate">
          {title}
        </h2>
        <Button variant="quiet" className="icon" icon={X} aria-label="Close dialog" onClick={onClose} />
      </header>
      <div className="dialog-body">{children}</div>
    </dialog>
  );
}

/** Closes once `onSubmit` succeeds; a refusal is shown and what was typed stays. */
export function FormDialog({
  submit,
  onSubmit,
  remove,
  children,
  ...dialog
}: DialogProps & {
  submit: string;
  onSubmit: () => Promise<unknown>;
  /** Offers to remove what is being edited, and asks first. */
  remove?: false | { warning: string; run: () => Promise<unknown> };
}): ReactNode {
  const [removing, setRemoving] = useState(false);
  if (remove && removing) {
    return (
      <FormDialog title={dialog.title} onClose={dialog.onClose} submit="Remove" onSubmit={remove.run}>
        <p>{remove.warning}</p>
      </FormDialog>
    );
  }
  return (
    <Dialog {...dialog}>
      <Form
        submit={submit}
        onSubmit={() => onSubmit().then(dialog.onClose)}
        secondary={
          <>
            {remove && (
              <Button variant="danger" className="leading" onClick={() => setRemoving(true)}>
                Remove
              </Button>
            )}
            <Button onClick={dialog.onClose}>Cancel</Button>
          </>
        }
      >
        {children}
      </Form>
    </Dialog>
  );
}
