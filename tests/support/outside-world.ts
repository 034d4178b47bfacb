import { randomUUID } from "node:crypto";
import MailComposer from "nodemailer/lib/mail-composer";
import type { SMTPServerOptions } from "smtp-server";
import { sampleOrders } from "../../demo/sample-orders.ts";
import { AUTHSERV_ID, sampleSettings, SUPPORT_ADDRESS } from "../../demo/sample-settings.ts";
import { startSampleShop } from "../../demo/sample-shop.ts";
import { startDovecot } from "./dovecot.ts";
import { startSmtpSink } from "./smtp-sink.ts";

export interface Letter {
  from: string;
  subject: string;
  text: string;
  inReplyTo?: string;
}

/** A customer's message as the receiving server leaves it, authenticated. */
export async function compose(letter: Letter) {
  const messageId = `<${randomUUID()}@example.com>`;
  const headers = { "Authentication-Results": `${AUTHSERV_ID}; dmarc=pass header.from=example.com` };
  const composer = new MailComposer({
    ...letter,
    to: SUPPORT_ADDRESS,
    messageId,
    headers,
    newline: "windows",
  });
  return { messageId, raw: await composer.compile().build() };
}

/** Dovecot, an SMTP server and the sample shop, with settings that point at them. Needs `dovecot`. */
export async function startOutsideWorld(smtpOptions?: SMTPServerOptions) {
  const [dovecot, smtp] = await Promise.all([startDovecot(), startSmtpSink(smtpOptions)]);
  const secret = dovecot.settings.password;
  const shop = await startSampleShop({ orders: sampleOrders(), token: secret });
  return {
    dovecot,
    smtp,
    shop,
    settings: sampleSettings({ imapPort: dovecot.port, smtpPort: smtp.port, shopUrl: shop.url, secret }),
    /** Gives its Message-ID. */
    async write(letter: Letter) {
      const { messageId, raw } = await compose(letter);
      await dovecot.deliver(raw);
      return messageId;
    },
    repliesTo: (messageId: string) =>
      smtp.received
        .filter(({ mail }) => mail.inReplyTo === messageId)
        .map(({ mail, to }) => ({ ...mail, to })),
    stop: () => Promise.all([dovecot.stop(), smtp.stop(), shop.stop()]),
  };
}

export type OutsideWorld = Awaited<ReturnType<typeof startOutsideWorld>>;
