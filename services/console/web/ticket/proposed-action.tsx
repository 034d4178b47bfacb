import { Banknote, Wrench } from "lucide-react";
import { useState, type ReactNode } from "react";
import { decimalsOf, formatMoney, toMajor, toMinor } from "../../../../shared/shop/money.ts";
import type { TicketDetail } from "../../contract/tickets.ts";
import { Button } from "../components/button.tsx";
import { FormDialog } from "../components/dialog.tsx";
import { NumberField, SwitchField } from "../components/fields.tsx";
import { useShortcut } from "../components/shortcuts.tsx";
import { toast, toastError } from "../components/toasts.tsx";
import { words } from "../format.ts";
import type { Fields, TicketProps } from "./commands.ts";

type Props = TicketProps & { action: TicketDetail["actions"][number] };

export function ProposedAction(props: Props): ReactNode {
  const { action, commands, keys } = props;
  const [confirming, setConfirming] = useState(false);
  const proposed = action.status === "proposed";
  const decide = (decision: Fields<"decideAction">["decision"]) => (): void =>
    void commands.give("decideAction", { actionId: action.id, decision }).catch(toastError);
  useShortcut("approve", keys && proposed && (() => setConfirming(true)));
  useShortcut("decline", keys && proposed && decide("decline"));
  const Icon = action.amount === null ? Wrench : Banknote;
  return (
    <section className="proposal" aria-label="Proposed action">
      <Icon />
      <div className="grow">
        <h3 className="muted small">
          {proposed ? "Proposed action" : "Outcome unknown: look in your shop, then say what happened"}
        </h3>
        <strong>{action.preview}</strong>
      </div>
      <div className="row">
        {proposed ? (
          <>
            <Button shortcut="D" disabled={commands.busy} onClick={decide("decline")}>
              Decline
            </Button>
            <Button
              variant="primary"
              shortcut="A"
              disabled={commands.busy}
              onClick={() => setConfirming(true)}
            >
              Approve
            </Button>
          </>
        ) : (
          <>
            <Button disabled={commands.busy} onClick={decide("mark_failed")}>
              It did not happen
            </Button>
            <Button disabled={commands.busy} onClick={decide("mark_succeeded")}>
              It happened
            </Button>
          </>
        )}
      </div>
      {confirming && <Confirmation {...props} onClose={() => setConfirming(false)} />}
    </section>
  );
}

/** An action cannot be taken back, so it takes a second key, and one that differs from the first. */
function Confirmation({ ticket, action, commands, onClose }: Props & { onClose: () => void }): ReactNode {
  const { amount: most, currency } = action;
  const money =
    most !== null && currency !== null
      ? { currency, most: toMajor(most, currency), unit: 10 ** -decimalsOf(currency) }
      : null;
  const [major, setMajor] = useState(money?.most);
  const [sendReply, setSendReply] = useState(true);
  const [step] = useState(ticket.step);
  const amount = money ? toMinor(major ?? 0, money.currency) : undefined;
  const approve = async (): Promise<void> => {
    await commands.give("decideAction", {
      actionId: action.id,
      decision: "approve",
      amount,
      sendReply,
      step,
    });
    toast(`${words(action.tool)} approved on #${ticket.id}.`);
    if (sendReply) commands.advance();
  };
  return (
    <FormDialog
      title={`Approve: ${words(action.tool).toLowerCase()}`}
      submit={money ? `Refund ${formatMoney(amount ?? 0, money.currency)}` : "Approve"}
      onSubmit={approve}
      onClose={onClose}
    >
      <p>{action.preview}</p>
      {money && (
        <NumberField
          label={`Amount in ${money.currency}`}
          hint="Lower it for a partial refund."
          required
          min={money.unit}
          step={money.unit}
          max={money.most}
          value={major}
          onChange={setMajor}
        />
      )}
      <SwitchField
        label="Tell the customer"
        hint={`Once it has succeeded, a reply that reports it goes to ${ticket.customer}.`}
        value={sendReply}
        onChange={setSendReply}
      />
      <p className="muted small">This cannot be undone.</p>
    </FormDialog>
  );
}
