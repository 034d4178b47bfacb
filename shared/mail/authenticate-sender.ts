import { domainOf } from "./addresses.ts";
import type { ReadOptions } from "./mail.ts";

/**
 * Whether the topmost Authentication-Results header is the trusted server's and shows DMARC passing for
 * the From domain. Any lower header may be the sender's own forgery (RFC 8601 §5).
 */
export function isAuthenticated(topmost: string, from: string, options: ReadOptions): boolean {
  const statements = withoutFreeText(topmost).toLowerCase().split(";");
  const first = statements[0]?.trim() ?? "";
  const trusted = first.includes("=")
    ? options.trustUnnamedAuthResults === true
    : first !== "" && first.split(/\s/)[0] === options.authservId?.toLowerCase();
  const verdicts = statements.filter((statement) => /^\s*dmarc\s*=/.test(statement));
  const [verdict] = verdicts;
  if (!trusted || verdicts.length !== 1 || !verdict || !/^\s*dmarc\s*=\s*pass\s/.test(verdict)) return false;
  const vouched = /\sheader\.from\s*=\s*(\S+\.\S+)/.exec(verdict.slice(0, 1000))?.[1];
  // Gmail names the organisational domain when the sender is on a subdomain of it.
  return vouched !== undefined && `.${domainOf(from)}`.endsWith(`.${vouched}`);
}

/** Comments and quoted strings repeat what the sender chose, which can spell `; dmarc=pass`. */
function withoutFreeText(header: string): string {
  let result = "";
  let quoted: string | null = null;
  let comments = 0;
  for (let index = 0; index < header.length; index++) {
    const character = header.charAt(index);
    if (character === "\\") index++;
    else if (quoted !== null && character === '"') {
      result += /^[\w.-]+$/.test(quoted) ? quoted : "?";
      quoted = null;
    } else if (quoted !== null) quoted += character;
    else if (character === "(") comments++;
    else if (comments > 0) {
      if (character === ")" && --comments === 0) result += " ";
    } else if (character === '"') quoted = "";
    else result += character;
  }
  return result;
}
