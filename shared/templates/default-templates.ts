export const TEMPLATE_LANGUAGES = ["en", "zh", "zh-Hant", "ja"] as const;
export type TemplateLanguage = (typeof TEMPLATE_LANGUAGES)[number];

export interface Template {
  description: string;
  /** Placeholders that every wording must have. `{company}` may be used anywhere. */
  placeholders: string[];
  wording: Record<TemplateLanguage, string>;
}

function template(
  description: string,
  placeholders: string[],
  [en, zh, zhHant, ja]: [string, string, string, string],
): Template {
  return { description, placeholders, wording: { en, zh, "zh-Hant": zhHant, ja } };
}

// The console's editor imports this file, so it must not import anything from Node.
// prettier-ignore
export const DEFAULT_TEMPLATES = {
  greeting: template("Opens a reply", [], ["Hello,", "您好：", "您好：", "お客様"]),
  greeting_named: template("Opens a reply when the sender's name is plainly a name", ["name"], [
    "Hello {name},",
    "{name}，您好：",
    "{name}，您好：",
    "{name} 様",
  ]),
  reach_a_person: template("Ends every automatic reply", [], [
    'This is an automatic reply. If you need more help, just answer "talk to a person" and our team will take over.',
    "本邮件为自动回复。如需更多帮助，请直接回复“转人工”，我们的客服同事会为您处理。",
    "本郵件為自動回覆。如需更多協助，請直接回覆「轉人工」，我們的客服同仁會為您處理。",
    "このメールは自動でお送りしています。担当者による対応をご希望の場合は、「担当者と話したい」とご返信ください。",
  ]),
  order_paid: template("The order has not shipped", ["order"], [
    "Thank you for getting in touch. We have your order {order} and your payment. It has not shipped yet.",
    "感谢您的来信。您的订单 {order} 已付款，目前尚未发货。",
    "感謝您的來信。您的訂單 {order} 已付款，目前尚未出貨。",
    "お問い合わせありがとうございます。ご注文 {order} はお支払いを確認しておりますが、まだ発送されておりません。",
  ]),
  order_shipped: template("The order has shipped", ["order"], [
    "Thank you for getting in touch. Your order {order} has shipped.",
    "感谢您的来信。您的订单 {order} 已发货。",
    "感謝您的來信。您的訂單 {order} 已出貨。",
    "お問い合わせありがとうございます。ご注文 {order} は発送済みです。",
  ]),
  order_delivered: template("The order was delivered", ["order"], [
    "Thank you for getting in touch. Our records show that your order {order} has been delivered. If you do not have it, please let us know.",
    "感谢您的来信。记录显示，您的订单 {order} 已送达。如果您没有收到，请回信告诉我们。",
    "感謝您的來信。紀錄顯示，您的訂單 {order} 已送達。如果您沒有收到，請回信告訴我們。",
    "お問い合わせありがとうございます。ご注文 {order} は配達済みとなっております。お手元にない場合は、お手数ですがご返信ください。",
  ]),
  order_cancelled: template("The order is cancelled", ["order"], [
    "Thank you for getting in touch. Our records show that your order {order} was cancelled.",
    "感谢您的来信。记录显示，您的订单 {order} 已取消。",
    "感謝您的來信。紀錄顯示，您的訂單 {order} 已取消。",
    "お問い合わせありがとうございます。ご注文 {order} はキャンセル済みとなっております。",
  ]),
  tracking_carrier: template("Names the carrier", ["carrier"], [
    "Carrier: {carrier}",
    "承运商：{carrier}",
    "物流業者：{carrier}",
    "配送業者：{carrier}",
  ]),
  tracking_number: template("Gives the tracking number", ["tracking"], [
    "Tracking number: {tracking}",
    "运单号：{tracking}",
    "追蹤號碼：{tracking}",
    "追跡番号：{tracking}",
  ]),
  tracking_link: template("Gives the tracking link", ["link"], [
    "Follow it here: {link}",
    "查询物流：{link}",
    "查詢物流：{link}",
    "配送状況の確認：{link}",
  ]),
  ask_order_number: template("Asks which order is meant", [], [
    "Thank you for getting in touch. Could you reply with your order number? You will find it in your order confirmation email.",
    "感谢您的来信。请回复告知您的订单号，以便我们为您查询。订单号可在订单确认邮件中找到。",
    "感謝您的來信。請回覆告知您的訂單編號，以便我們為您查詢。訂單編號可在訂單確認信中找到。",
    "お問い合わせありがとうございます。お手数ですが、ご注文番号をご返信いただけますでしょうか。ご注文番号は注文確認メールに記載されております。",
  ]),
  order_not_found: template("No such order belongs to the sender", ["order"], [
    "Thank you for getting in touch. We could not find an order {order} for this email address. Could you check the number, or write to us from the address that you ordered with?",
    "感谢您的来信。我们未能在此邮箱名下找到订单 {order}。请核对订单号，或使用下单时的邮箱与我们联系。",
    "感謝您的來信。我們未能在此電子信箱名下找到訂單 {order}。請核對訂單編號，或使用下單時的信箱與我們聯絡。",
    "お問い合わせありがとうございます。このメールアドレスでは、ご注文 {order} を確認できませんでした。番号をお確かめいただくか、ご注文時のメールアドレスからご連絡いただけますでしょうか。",
  ]),
  refund_succeeded: template("The shop has confirmed the refund", ["amount", "order"], [
    "We have refunded {amount} for your order {order} to your original payment method. Your bank may take a little while to show it.",
    "您的订单 {order} 已退款 {amount}，款项按原支付方式退回，到账时间以银行或支付平台为准。",
    "您的訂單 {order} 已退款 {amount}，款項依原付款方式退回，入帳時間以銀行或支付平台為準。",
    "ご注文 {order} につきまして、{amount} を元のお支払い方法へ返金いたしました。明細への反映までお時間をいただく場合がございます。",
  ]),
  refund_pending: template("The shop has accepted the refund but not yet paid it", ["amount", "order"], [
    "We have requested a refund of {amount} for your order {order}. It is still pending with the payment provider, and is not complete yet.",
    "我们已为您的订单 {order} 提交 {amount} 的退款申请，支付机构仍在处理中，目前尚未完成。",
    "我們已為您的訂單 {order} 提交 {amount} 的退款申請，支付機構仍在處理中，目前尚未完成。",
    "ご注文 {order} につきまして、{amount} の返金を決済会社へ申請いたしました。現在処理中で、まだ完了しておりません。",
  ]),
  refund_declined: template("An agent has declined the refund", ["order"], [
    "We have looked at your request, and we are sorry that we cannot offer a refund for your order {order}. If there is anything that we have missed, please let us know.",
    "我们核实了您的申请，很抱歉，订单 {order} 无法办理退款。如有其他情况需要补充，请回信告诉我们。",
    "我們核對了您的申請，很抱歉，訂單 {order} 無法辦理退款。如有其他情況需要補充，請回信告訴我們。",
    "ご依頼の内容を確認いたしました。誠に恐れ入りますが、ご注文 {order} のご返金は承ることができません。ご事情がございましたら、ご返信にてお知らせください。",
  ]),
  refund_under_review: template("The refund is proposed, has failed, or its outcome is unknown", ["order"], [
    "Thank you for your message about your order {order}. We have your request and are looking into it.",
    "感谢您的来信。我们收到了您关于订单 {order} 的申请，正在核实中。",
    "感謝您的來信。我們收到了您關於訂單 {order} 的申請，正在確認中。",
    "お問い合わせありがとうございます。ご注文 {order} についてのご依頼は、現在内容を確認しております。",
  ]),
  subscription_cancelled: template("The subscription will not renew", [], [
    "Your subscription has been cancelled and will not renew.",
    "您的订阅已取消，之后不会再续费。",
    "您的訂閱已取消，之後不會再續約。",
    "定期契約の解約を承りました。今後の更新はございません。",
  ]),
  subscription_ends: template("Says when the cancelled subscription ends", ["date"], [
    "You can keep using it until {date}.",
    "您可以继续使用至{date}。",
    "您可以繼續使用至{date}。",
    "{date}まで引き続きご利用いただけます。",
  ]),
  action_succeeded: template("One of your own tools has done what was asked", [], [
    "Thank you for getting in touch. We have carried out your request.",
    "感谢您的来信。您的申请已处理完毕。",
    "感謝您的來信。您的申請已處理完畢。",
    "お問い合わせありがとうございます。ご依頼のお手続きが完了いたしました。",
  ]),
  action_declined: template("An agent has declined a request other than a refund", [], [
    "We have looked at your request, and we are sorry that we cannot carry it out. If there is anything that we have missed, please let us know.",
    "我们核实了您的申请，很抱歉，目前无法为您办理。如有其他情况需要补充，请回信告诉我们。",
    "我們核對了您的申請，很抱歉，目前無法為您辦理。如有其他情況需要補充，請回信告訴我們。",
    "ご依頼の内容を確認いたしました。誠に恐れ入りますが、ご希望に沿うことができません。ご事情がございましたら、ご返信にてお知らせください。",
  ]),
  article: template("Quotes a help article", ["title", "passage"], [
    'Thank you for your question. This is from our help article "{title}":\n\n{passage}',
    "感谢您的来信。以下内容摘自我们的帮助文章《{title}》：\n\n{passage}",
    "感謝您的來信。以下內容摘自我們的說明文章《{title}》：\n\n{passage}",
    "お問い合わせありがとうございます。ヘルプ記事「{title}」より、該当する箇所をご案内いたします。\n\n{passage}",
  ]),
  article_link: template("Cites a help article", ["link"], [
    "Read more: {link}",
    "详情请见：{link}",
    "詳情請見：{link}",
    "詳しくはこちら：{link}",
  ]),
  acknowledge_bug: template("Acknowledges a fault", [], [
    "Thank you for reporting this, and we are sorry for the trouble. We have passed your report to our team. If you can, please reply with what you were doing at the time, and the device and browser that you use.",
    "感谢您的反馈，很抱歉给您带来不便。我们已将问题转交给相关团队。如果方便，请回信告知当时的操作步骤，以及您使用的设备和浏览器。",
    "感謝您的回報，很抱歉造成您的不便。我們已將問題轉交給相關團隊。如果方便，請回信告知當時的操作步驟，以及您使用的裝置和瀏覽器。",
    "ご報告ありがとうございます。ご不便をおかけし、申し訳ございません。いただいた内容は担当チームに共有いたしました。差し支えなければ、発生時の操作と、お使いの端末やブラウザをお知らせください。",
  ]),
  acknowledge_idea: template("Acknowledges a suggestion", [], [
    "Thank you for taking the time to suggest this. We have passed your idea to our team.",
    "感谢您的宝贵建议，我们已将它转交给相关团队参考。",
    "感謝您的寶貴建議，我們已將它轉交給相關團隊參考。",
    "貴重なご意見をありがとうございます。いただいたご要望は担当チームに共有いたしました。",
  ]),
  acknowledge: template("Acknowledges any other message", [], [
    "Thank you for your message. We have passed it to our team.",
    "感谢您的来信，我们已将它转交给相关团队。",
    "感謝您的來信，我們已將它轉交給相關團隊。",
    "お問い合わせありがとうございます。いただいた内容は担当チームに共有いたしました。",
  ]),
  holding: template("For an agent to send or build on, when nothing can be answered yet", [], [
    "Thank you for your message. We have read it and are looking into it.",
    "感谢您的来信。我们收到了您的邮件，正在为您核实。",
    "感謝您的來信。我們收到了您的郵件，正在為您確認。",
    "お問い合わせありがとうございます。いただいた内容について、現在確認しております。",
  ]),
  apology: template("For an agent, when the customer is unhappy", [], [
    "Thank you for telling us, and we are sorry about your experience. We are looking into what happened. If there is anything else that we should know, please reply to this message.",
    "感谢您告知我们，很抱歉给您带来不好的体验。我们正在了解具体情况。如有其他需要补充的信息，请直接回复本邮件。",
    "感謝您告知我們，很抱歉帶給您不好的體驗。我們正在了解實際情況。如有其他需要補充的資訊，請直接回覆本郵件。",
    "このたびはご不快な思いをおかけし、誠に申し訳ございません。現在、状況を確認しております。ほかにお気づきの点がございましたら、ご返信にてお知らせください。",
  ]),
  welcome: template("For an agent, when the customer says thank you", [], [
    "You are very welcome. Write to us any time if you need anything else.",
    "不客气，很高兴能帮到您。如有其他需要，欢迎随时联系我们。",
    "不客氣，很高興能幫上忙。如有其他需要，歡迎隨時與我們聯絡。",
    "ご丁寧にありがとうございます。ほかにもお困りのことがございましたら、いつでもご連絡ください。",
  ]),
  ask_details: template("For an agent, when the request is unclear", [], [
    "Thank you for your message. Could you tell us a little more about what you need? If it is about an order, please include the order number.",
    "感谢您的来信。能否请您再详细说明一下需要什么帮助？如与订单有关，请附上订单号。",
    "感謝您的來信。能否請您再詳細說明需要什麼協助？如與訂單有關，請附上訂單編號。",
    "お問い合わせありがとうございます。恐れ入りますが、ご用件をもう少し詳しくお聞かせいただけますでしょうか。ご注文に関する場合は、ご注文番号もお知らせください。",
  ]),
} satisfies Record<string, Template>;

export type TemplateId = keyof typeof DEFAULT_TEMPLATES;
