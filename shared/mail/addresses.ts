/** RFC 5321 §4.5.3.1.3. */
const MAX_ADDRESS_LENGTH = 254;
const USABLE_ADDRESS = /^[^\s\p{Cc}@<>(),;:"\\[\]]+@[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)+$/u;
const NO_REPLY_NAME =
  /(?:^|[._-])(?:no|not|do[._-]?not|don'?t|ne[._-]?pas|nao|non|nicht|niet)[._-]?(?:reply|replies|respond|response|repondre|responder|responda|rispondere|antworten|beantwoorden)(?:$|[._\d-])|no[_-]reply|(?<![aeiou])noreply/;

/**
 * Lower case, without a plus tag. For per-sender caps and own-address checks. Never for order ownership:
 * on many servers `a+b@` and `a@` are two people.
 */
export function canonicalAddress(address: string): string {
  const lower = address.trim().toLowerCase();
  const plus = lower.indexOf("+");
  const at = lower.lastIndexOf("@");
  return plus > 0 && plus < at ? lower.slice(0, plus) + lower.slice(at) : lower;
}

export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf("@") + 1).toLowerCase();
}

/** Whether a reply could be addressed to it. */
export function isUsableAddress(address: string): boolean {
  return address.length <= MAX_ADDRESS_LENGTH && USABLE_ADDRESS.test(address);
}

export function isNoReplyAddress(address: string): boolean {
  return NO_REPLY_NAME.test(canonicalAddress(address).split("@")[0] ?? "");
}

/** Entries are addresses or whole domains (`acme.test`, `@acme.test`). Case and plus tags do not count. */
export function isListed(address: string | null, entries: readonly string[] = []): boolean {
  if (!address) return false;
  const canonical = canonicalAddress(address);
  const domain = domainOf(canonical);
  return entries.map(canonicalAddress).some((entry) => [canonical, domain, `@${domain}`].includes(entry));
}
