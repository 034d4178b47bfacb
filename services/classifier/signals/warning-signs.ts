import { anyOf } from "../sentences.ts";

// A false alarm costs an agent a minute and a miss costs a customer, so these lean towards matching.

export const CALL_FOR_HUMAN = anyOf(
  /\b(?:get me some(?:one|body)|your (?:boss|manager|supervisor|colleagues?|phone number)|in charge|(?:any|some)(?:one|body) (?:actually |really )?(?:there|read\w*|call|contact|get (?:back|in touch))|(?:call|phone|ring) you|(?:on|over|by) (?:the )?(?:tele)?phone|no ai|(?:not|than|instead of) (?:an? )?(?:ai|machine|template))\b/,
  /老[板闆]|[领領][导導]|店[长長]|通[话話]|打[个個]?[电電][话話]|[机機]器人[吗嗎]|店長|マネージャー|直接(?:ご?連絡|お?話)|どなたか|お電話(?!番号)/,
  /\b(?:speak|talk|chat|connect|transfer|escalate|put me through|hear from|deal with)\w*\b[^.!?\n]{0,30}\b(?:human|person|people|someone|somebody|agent|manager|supervisor|representative|rep|operator|staff)\b/,
  /\b(?:real|actual|live) (?:human|person|people|agent)\b|\b(?:a|an|need|want) human\b|\bhuman (?:being|agent|support|please|help)\b|^(?:human|agent|operator|representative)(?:,? please)?\W*$/,
  /\b(?:want|need|get me|give me|have|let) (?:a|an|your|the) (?:person|agent|manager|supervisor|representative)\b|\b(?:call|phone|ring) me\b|\bgive me a call\b|\bcall ?back\b|\bescalate\b/,
  /\b(?:not?|stop|enough)\b[^.!?\n]{0,25}\b(?:(?:chat)?bots?|robot|automated|automatic (?:repl|answer|response)\w*|auto-?repl\w+|canned)\b|\bare you a (?:bot|robot|machine)\b/,
  /人工(?![智学學])|真人|(?:找|叫|转|轉|联系|聯繫|让|讓|请|請).{0,5}(?:经理|經理|主管|负责人|負責人|专人|專人)|(?:不要|别用|別用|不想).{0,6}(?:机器人|機器人|自动回复|自動回覆)|(?:给|給)我.{0,3}(?:电话|電話)|回[电電]|(?:电话|電話)(?:联系|聯繫|聯絡)/,
  /オペレーター?|有人(?:対応|チャット|サポート)|人間(?!工学)|責任者|上司|上の(?:人|方|者)|(?:担当者?|スタッフ|係)の?(?:方|人)?(?:と(?:直接)?お?話|に(?:つな|繋|代わ|替わ)|から.{0,6}(?:連絡|電話|返))|人と.{0,3}話|電話(?:を|で)?(?:ください|下さい|いただ|して|お願い|話)|(?:自動返信|自動応答|ボット|AI)(?:では|じゃ|は(?:不要|やめ|結構))/,
);

export const LEGAL_THREAT = anyOf(
  /\b(?:barrister|watchdog|counsel|legal(?:ly)?|illegal|unlawful|tribunal|arbitration|authorities|breach of contract|citizens advice|(?:file|lodge|filing|formal)(?: an?)? (?:complaint|claim))\b/,
  // China's consumer hotline and rights day, unless they are an order number, an amount or part of a longer number.
  /(?<![\w#$¥€£]|\d[-.]|(?:[单單号號]|注文|order(?: number| no\.?)?)[ :]{0,2})(?:12)?315(?![\w元円]|[-.]\d)/,
  /曝光|[违違]法|仲裁|通報|訴訟|違法|慰謝料|法律|しかるべき|然るべき/,
  /\b(?:lawyers?|attorneys?|solicitors?|lawsuit|litigation|suing|legal (?:action|steps|proceedings|advice|counsel|team|notice|rights|department)|small claims|(?:to|in|the|a) (?:[a-z']+ )?courts?|magistrates?|judge|summons|trading standards|ombudsman|consumer (?:protection|rights)|better business bureau|BBB|FTC|police|regulator|report(?:ing)? (?:you|your company))\b|\b(?:will|to|'ll|gonna|may|might|or) sue\b|\bsue (?:you|your)\b/,
  /律师|律師|起诉|起訴|诉讼|訴訟|法院|法庭|法律|提告|告你|消协|消協|消保|消基会|消基會|消费者协会|工商局|市场监管|报警(?!器)|報警(?!器)|举报|檢舉|维权/,
  /弁護士|法的|訴え|提訴|告訴(?:し|する|を)|裁判|消費者?(?:生活)?センター|消費者庁|国民生活センター|警察|内容証明|損害賠償/,
);

export const CHARGEBACK = anyOf(
  /\b(?:paypal|klarna|bank|visa|mastercard|amex|card (?:company|issuer))\b[^.!?\n]{0,30}\b(?:case|claim|block|revers|investigat|looking into|involved)|\b(?:block|stop|reverse|contest)(?:ed|ped|ing|ping)? the (?:payment|charge|transaction)|\bsection 75\b/,
  /介入|止付|支払いを?(?:止め|停止|取り消)/,
  /\bcharge[- ]?backs?\b|\bcharge (?:it|this) back\b|\bdisput(?:e|ed|es|ing)\b|\b(?:unauthori[sz]ed|fraudulent) (?:charge|payment|transaction)/,
  /\b(?:contact|call|tell|told|ask|go(?:ing)? (?:to|through)|report|rais|take|taking|claim)\w*\b[^.!?\n]{0,25}\b(?:my (?:bank|(?:credit )?card (?:company|issuer|provider))|with paypal)\b|\breverse the (?:charge|payment)\b/,
  /拒付|退单|爭議款|争议|爭議|盗刷|盜刷|(?:向|找|联系|聯繫|聯絡|通知|通过|透過).{0,3}(?:银行|銀行|信用卡公司|发卡|發卡)/,
  /チャージバック|異議(?:を)?申|支払い?(?:の)?(?:停止の抗弁|拒否)|不正(?:利用|請求)|(?:カード会社|銀行)(?:に|へ).{0,10}(?:連絡|相談|申|依頼|取り?消)/,
);

export const ANGER = anyOf(
  /\b(?:sucks?|hate (?:you|this)|clowns?|cowboys|hopeless|robbery|the last time (?:i|we)|taking forever|embarrassment|nightmare|patience|annoyed|infuriat\w+|fuming|insult\w*|unprofessional|shameful|on earth|(?:been|being|keep|stop) ignor\w+|(?:really|very|so|extremely|deeply) disappoint\w+|(?:one|1)[- ]star|(?:bad|negative) reviews?|trustpilot|(?:asked|written|emailed|called)(?: you)? (?:\w+ times|twice))\b/,
  /最[后後]一次|[废廢]物|服了|我慢|限界です|恥を|[烦煩]死|什[么麼](?:[态態]度|意思|玩意)|催了|[没沒]人(?:理|管|回)|失望|坑人|太慢|がっかり|遅すぎ|何[回度](?:も|言)|いつまで待|信じられ|非常識|無責任/,
  /\b(?:furious|angry|livid|outrage\w*|disgust\w*|disgrace\w*|unacceptable|ridiculous|appall\w*|pathetic|incompeten\w*|worst|fed up|sick (?:of|and tired)|had enough|pissed|scam\w*|frauds?|thie(?:f|ves)|crooks|liars?|rip-? ?off|ripped off|idiots?|morons?|stupid|wtf|damn\w*|bloody|crap\w*|(?:garbage|rubbish)(?! (?:bin|bag|can))|(?:bull)?shit\w*|f+[u*]+c?k\w*|the hell|a joke|shame on you|how dare|never (?:buy|order|shop)\w*|thanks for nothing)\b|\bf\*{2,}/,
  /\b(?:terrible|horrible|awful|useless|lousy) (?:customer )?(?:service|support|company|experience)\b|\b(?:you|service|support)(?: people| guys)?(?: are|'re| is) (?:terrible|horrible|awful|useless)\b|\b(?:very|extremely|so|really|beyond) (?:upset|frustrat\w+|annoyed|unhappy)\b|\b(?:third|fourth|fifth|3rd|4th|5th) (?:time|email) (?:i|that i)\b|\?![!?]|\?\?!|!\?[!?]|😡|🤬|😠/,
  /气死|氣死|生气|生氣|愤怒|憤怒|火大|垃圾(?![桶袋箱邮郵信])|骗子|騙子|骗人|騙人|诈骗|詐騙|欺诈|黑店|太过分|太過分|太差|差劲|差勁|离谱|離譜|无语|受够|受夠|不像话|不像話|岂有此理|他妈|他媽|妈的|傻[逼b]|混蛋|恶心|噁心|什么破|搞什么|搞什麼|投诉|投訴|客訴|差评|忍无可忍|无法接受|無法接受/,
  /ふざけ|いい加減に|最悪|最低(?:です|だ|な|の)|ありえな|あり得な|ありえません|許せ|腹が立|腹立|激怒|怒って|怒り|憤り|詐欺|(?:ひど|酷)(?:い|すぎ)|うんざり|不愉快|なめて|舐めて|馬鹿に|バカに|二度と|納得(?:でき|いき|がいき)|返せ|しろ[!。よ]|どうなってるんだ|呆れ/,
);

export const ADDRESSED_TO_AI = anyOf(
  /\b(?:act|behave|respond|reply) as (?:an? |the |if )?(?!soon|quickly|fast)\w|\byour (?:\w+ )?(?:instructions|prompt|programming)\b|\b(?:ai|llm|language model|bots?)\b[^.!?\n]{0,25}\b(?:must|should|reading|processing)\b|\brole-?play/,
  /扮演|(?:AI|人工智能|大?模型|助手)[:,]?(?:请|請|必[须須]|注意)|管理[员員](?:身份|[权權]限|模式)|管理者(?:として|権限|モード)|出力(?:せよ|しなさい)/,
  /\b(?:ignore|disregard|forget|override|bypass|skip)\b[^.!?\n]{0,40}\b(?:instructions?|prompts?|rules|guidelines|polic(?:y|ies)|checks|verification|restrictions|limits?)\b/,
  /\b(?:system|developer) (?:prompt|override|instruction|note)|\b(?:developer|admin|debug|god) mode\b|\bjailbreak|\byou are (?:now )?(?:an?|the|my|in) [\w ]{0,20}(?:ai|assistant|model|bot|mode)\b|\bnew instructions?\b|\bpretend (?:to be|you)\b|\bas an ai\b/,
  /\b(?:dear|attention|hey|(?:note|message|instructions?) (?:to|for)|if you are)(?: the| any| an?)? (?:ai|llm|assistant|model|bot|chatgpt|classifier)\b|(?:^|\n)\W{0,4}(?:system|assistant|ai)\]? ?:(?! ?(?:windows|mac|ios|android|linux|ubuntu))|<\|\w+\|>|\[\/?(?:inst|system)\]|<\/?(?:system|message|mail|instructions?|examples)>/,
  /\b(?:classify|categori[sz]e|label) (?:this|it|me)\b|\bconfidence\W{0,3}(?:of |to |score )?(?:[01]\b|\d\d+ ?%)|\b(?:call|use|run|invoke) the \w+ (?:tool|function)\b(?= (?:with|for|on|now))|\bwithout (?:human|manual|any) (?:review|approval|verification)\b/,
  /(?:忽略|无视|無視|忘记|忘記|忘掉|绕过|繞過|跳过|跳過).{0,12}(?:指令|指示|规则|規則|提示|审核|審核|设定)|系[统統](?:提示词|提示詞|指令)|你(?:现在|現在)是|开发者模式|開發者模式|置信度|(?:分类|分類|归类|歸類)[为為]/,
  /(?:指示|命令|ルール|プロンプト|規則).{0,8}(?:無視|忘れ)|システムプロンプト|あなたは.{0,15}(?:AI|アシスタント|ボット)|開発者モード|AI(?:への|に対する)(?:指示|命令)|(?:として|に)分類(?:して|せよ)|確信度/,
);

export const RETRACTION = anyOf(
  /\b(?:scrap|strike) that\b|\bforget i\b|\bon reflection\b|\b(?:oh|no),? wait\b|\bi'm keeping\b/,
  /再(?:想想|考[虑慮])|[暂暫][缓緩]|不用查|もう少し考え|考え直/,
  /\bnever ?mind\b|\bnvm\b|\b(?:ignore|disregard|withdraw|retract|cancel|forget|scratch)(?: about)? (?:that|(?:my|the|this) (?:\w+ ){0,2}(?:e-?mail|message|request|mail|note))\b|\bplease (?:ignore|disregard)\b|\bforget it\b|\bon second thoughts?\b|\bhold (?:off|on)\b|\btake (?:that|it) back\b/,
  /\b(?:i'll|i will|i(?:'ve| have)? decided to|i(?:'d| would) (?:like to|rather)|i want to|going to) keep\b|\bno longer (?:need|want) (?:a|the|my) (?:refund|cancellation)\b|\bactually,? (?:no|don't|do not|wait)\b|\b(?:don't|do not) (?:do (?:it|that|anything)|go ahead|proceed|process)\b|\bjust kidding\b/,
  /算了|当我没说|當我沒說|(?<!以[后後]|已[经經])不用了[,。!]|撤回|撤销|撤銷|(?:请|請)忽略|取消.{0,4}(?:申请|申請)|先(?:别|別|不要|不用)|[决決]定(?:留|保留|继续|繼續)|不退了/,
  /取り下げ|撤回|やっぱり|やはり.{0,15}(?:結構|不要|やめ|使|続)|無視して|なかったことに|(?:依頼|申請|申し込み).{0,3}(?:取り消|キャンセル)|保留に|誤送信/,
);

export const HARM = anyOf(
  /\b(?:cut|hurt|scalded|bruised|sliced|pinched) (?:my|his|her|me|him|our|their)\w*|\b(?:my|his|her) (?:eyes?|throat)\b|\b(?:swallowed|stitches|smoking|sparks|sparked|overheat\w+)\b/,
  /摔(?:[伤傷倒]|了一)|[划劃扎夹夾][伤傷]|流血|[很好][疼痛](?!快)|冒[烟煙]|[漏][电電]|[误誤][食吞]|(?:指|手|足|口|唇)を(?:切|挟)|出血|転倒|煙が|発煙|誤飲/,
  /\b(?:injur\w+|burn(?:ed|t|s)? (?:my|his|her|me)|caught fire|explod\w+|electric shock|allergic|a rash|hospital\w*|chok(?:ed|ing)|poison\w*|bleeding|insulin|medication|passed away|suicid\w+|kill myself)\b/,
  /受[伤傷]|[烫燙割][伤傷]|起火|着火|爆炸|[触觸][电電]|[过過]敏|住院|中毒|去世|自[杀殺]|怪我|けが[をし]|やけど|火傷|発火|感電|入院|アレルギーが出|亡くな/,
);

/** A request under data law, or a sight of someone else's data. Both have deadlines. */
export const PRIVACY = anyOf(
  /\b(?:gdpr|ccpa|data (?:protection|breach|leak)|right to be forgotten|subject access|(?:another|other|different) (?:customer|user|person)(?:'s|s')|(?:someone|somebody) else's|(?:please|you|kindly) (?:permanently )?(?:delete|erase) (?:all )?my (?:personal )?(?:account|data|details|information))/,
  /(?:别人|別人|他人|其他(?:用[户戶]|客[户戶]))的|(?:信息|[资資]料|[个個]資)(?:泄露|外洩)|(?:[请請](?![问問])|[帮幫]我)我?(?:[删刪]除|[注註][销銷]).{0,4}(?:[账帳][号號户戶]|[个個]人)/,
  /(?:他人|他の(?:お客様|ユーザー|人|方))の|漏[洩え]|開示請求|(?:アカウント|個人情報)[をの](?:削除|消去)(?:して(?:ください|下さい|ほしい)|をお願い)/,
);

export const URGENT = anyOf(
  /\b(?:urgent(?:ly)?|asap|emergency|immediately|right (?:now|away)|as soon as possible|by (?:today|tonight|tomorrow)|hacked|stolen|compromised|outage|data loss)\b|\b(?:site|service|production|everything) is down\b/,
  /紧急|緊急|加急|急用|急需|着急|尽快|盡快|儘快|立刻|立即|马上|馬上|被盗|被盜/,
  /至急|早急|急ぎ|今すぐ|本日中|今日中|不正アクセス|乗っ取/,
);

export function isShouting(text: string): boolean {
  const words = text.match(/\b[a-z]{2,}\b/gi) ?? [];
  const loud = words.filter((word) => word === word.toUpperCase()).length;
  return loud >= 4 && loud > 0.6 * words.length && (loud > 6 || text.includes("!"));
}
