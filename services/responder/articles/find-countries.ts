import { TEMPLATE_LANGUAGES } from "../../../shared/templates/default-templates.ts";

const LETTERS = Array.from("ABCDEFGHIJKLMNOPQRSTUVWXYZ");

let countries: RegExp | undefined;

/** What holds at home may not hold abroad, so a passage must name each country that the message does. */
export function findCountries(text: string): string[] {
  countries ??= countryPattern();
  return text.toLowerCase().match(countries) ?? [];
}

function countryPattern(): RegExp {
  const codes = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
  const names = TEMPLATE_LANGUAGES.flatMap((locale) => {
    const regions = new Intl.DisplayNames(locale, { type: "region", style: "short", fallback: "none" });
    return codes.flatMap((code) => regions.of(code)?.toLowerCase() ?? []);
  });
  // "us" is a pronoun, and タイ is also the start of タイプ.
  const plain = names.filter((name) => name !== "us" && /^[\p{L} ]+$/u.test(name));
  return new RegExp(`(?<![a-zァ-ー])(?:${plain.join("|")})(?![a-zァ-ー语語])`, "gu");
}
