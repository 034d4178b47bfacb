import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { Problem } from "./states.tsx";

interface FormProps {
  submit: string;
  onSubmit: () => Promise<unknown>;
  secondary?: ReactNode;
  /** There is nothing to submit yet, so the buttons are hidden. */
  pristine?: boolean;
  children: ReactNode;
}

export function Form({ submit, onSubmit, secondary, pristine, children }: FormProps): ReactNode {
  const { mutate, isPending, error } = useMutation({ mutationFn: onSubmit });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (!isPending && !pristine) mutate();
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) event.currentTarget.requestSubmit();
      }}
    >
      {children}
      {!pristine && (
        <>
          <Problem error={error} />
          <div className="row form-buttons">
            <span className="grow" />
            {secondary}
            <Button type="submit" variant="primary" busy={isPending}>
              {submit}
            </Button>
          </div>
        </>
      )}
    </form>
  );
}
