/** How much is kept about one customer. */
export type Counts = {
  tickets: number;
  messages: number;
  examples: number;
  pastMessages: number;
};

export interface Holdings extends Counts {
  /** Other people's tickets whose mail has the address. They are not the customer's to export or erase. */
  mentionedIn: number[];
}

export function describeHoldings({ tickets, messages, examples, pastMessages }: Counts): string {
  const counts = {
    ticket: tickets,
    message: messages,
    "learned example": examples,
    "backtest message": pastMessages,
  };
  return new Intl.ListFormat("en-GB").format(
    Object.entries(counts).map(([noun, count]) => `${count} ${noun}${count === 1 ? "" : "s"}`),
  );
}
