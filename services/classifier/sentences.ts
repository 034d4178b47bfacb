/** One pattern from several, so that each language can have its own line. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "i");
}

/** Folds full-width forms, curly apostrophes and invisible characters, so that one pattern fits each spelling. */
export function plainText(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[’‘`]/g, "'")
    .replace(/\r\n?/g, "\n")
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n ?/g, "\n");
}

/** Long mail keeps its start and its end, where the request usually is. */
export function keepEnds(text: string, limit: number): string {
  return text.length > limit
    ? `${text.slice(0, limit / 2)}\n…\n${text.slice(-limit / 2)}`.toWellFormed()
    : text;
}

/** Takes `plainText`. A line that a mail client wrapped in mid-sentence is joined to the next. */
export function splitSentences(text: string): string[] {
  return text
    .replace(/(?<=[^\n]{50}[^\n.!?。:])\n(?=[^\n*•-])|(?<=[a-z])\n(?=[a-z])(?!\S*@|https?:|www\.)/g, " ")
    .split(/\n+|(?<=[。!?])(?![!?])|(?<!\b(?:no|No|Mr|Ms|Mrs|Dr|e\.g|i\.e|P\.S|p\.s)\.)(?<=\.) /)
    .map((sentence) => sentence.trim())
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}

const CLAUSE_BREAK =
  /[,;、](?!\d{3}\b)|:(?! ?#?\w*\d)| [-–—]+ |[–—]|\b(?:so(?! (?:much|long|far|kind)\b)|because|but|since(?= (?:it|the|i|they)\b)|as(?= (?:it|the|i|they)\b)|and(?= (?:i|we|please|would|want|need|it|the)\b))\b|(?<=ので|ため|ではなく)(?!す)|因[为為]/i;

export function splitClauses(sentence: string): string[] {
  return sentence
    .split(CLAUSE_BREAK)
    .map((clause) => clause.trim())
    .filter((clause) => /[\p{L}\p{N}]/u.test(clause));
}

const REQUEST = anyOf(
  /\?|\b(?:please|pls|plz|kindly|(?:can|could|would|will) (?:you|u|someone)|(?:can|could|may) (?:i|we))\b/,
  /\b(?:i|we)(?:'d| would)? (?:also |just |really |still |now )?(?:want|need|like to|wish|request|was wondering)\b|\b(?:requesting|wondering|wanted to (?:check|know|ask|see|find out))\b|'d (?:also )?(?:like|love|appreciate)\b|\bwould (?:also )?(?:like|love|appreciate)\b/,
  /^(?:and |also,? )?(?:where|when|why|how|what|which|is there|do you|does|send|cancel|refund|change|update|reset|tell|give|delete|add|stop|leave|put|make|use|pass|forward|print|show|list|reply|act|go ahead|close|remove|hold|get|forget|translate)\b/,
  /请|請(?!求)|麻烦|麻煩|帮我|幫我|我(?:还|還|也)?(?:要|想|需要)|希望|能不能|能否|有[没沒]有|[问問]一?下|可以.{0,20}[吗嗎]|[吗嗎呢]$|怎么|怎麼|如何|什么时候|什麼時候|哪[里裡儿了]|多久/,
  /ください|下さい|お願い|ほしい|欲しい|たいです|たいの|たく[、存]|(?:ます|です|でしょう|ません)か|いただけ(?:ると|れば)|(?:せよ|しろ|すること|なさい|して|願います)[。!]*$/,
);

const TROUBLE = anyOf(
  /\b(?:but|however|still|yet|not|never|cannot|cant|wont|unable|except|unfortunately|wrong|broken|damaged|missing|errors?|crash\w*|fail\w*|freez\w*|stuck|twice|double|forgot\w*|locked|expired|nothing|blank|stopped)\b|n't\b/,
  /但|不过|不過|可是|还没|還沒|还是|還是|仍|没收到|沒收到|无法|無法|不了|不能|不到|坏|壞|错|錯|失败|失敗|闪退|閃退|崩溃|重复|重複|两次|兩次|忘/,
  /ですが|ますが|したが|けど|しかし|ただ[、,]|まだ|(?<!あり|ござい|すみ)ません|ない|エラー|不具合|壊れ|落ち|二重|忘れ|違[ういっ]/,
);

const INTENT = anyOf(
  /\b(?:i|we)(?:'m|'re| am| are) (?:reporting|returning|sending|taking|contacting|filing)\b|\band am \w+ing\b|\b(?:i|we|you)(?:'ll| will| shall| must| should| had better|(?:'m|'re| am| are) (?:going|about) to (?!be\b)| intend| plan to)\b|\b(?:otherwise|or else|from now on)\b/,
  /我[们們]?(?:就|会|會|将|將|再|打算|准备|準備)|否则|否則|不然|再不|必[须須]/,
  // A plain -masu ending is the future, except in verbs of state and of manners.
  /(?<!(?:願い|失礼|感謝|たり|希望|連絡|問い合わせ)(?:いた|致)?し|と申し|申し上げ|い|[あおか]り|存じ|入り|異なり|すぎ|漏れ|落ち)ます[。!]*$|つもり/,
);

/** The writer says what they will do, or what we must. */
export function statesIntent(sentence: string): boolean {
  return INTENT.test(sentence);
}

export function isRequest(sentence: string): boolean {
  return REQUEST.test(sentence);
}

/** The sentence asks for something, or says that something is wrong. */
export function leavesWork(sentence: string): boolean {
  return REQUEST.test(sentence) || TROUBLE.test(sentence);
}
