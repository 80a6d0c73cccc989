import { createTransport, type SMTPPoolOptions } from 'nodemailer';
import pLimit from 'p-limit';
import { type OAuth2Settings, tokenSource, type TokenSource } from './oauth2.ts';
import type { Mail, MailTransport, RecipientOutcome } from './port.ts';
import { isAddress, mailboxOf, toMessage } from './smtp-message.ts';
import { outcomeOf, type SmtpResult } from './smtp-outcomes.ts';
import { parseSmtpUrl } from './smtp-url.ts';

export interface SmtpSettings {
  url: string;
  oauth2?: OAuth2Settings;
  /** Sends everything as this sender, with the mail's own as Reply-To. Hosted mail demands it. */
  forceFrom?: string;
  /** The certificate authority to trust, as PEM text, in place of the usual ones. */
  ca?: string;
  /** The longest that one mail may take once its turn has come. */
  timeLimitMs?: number;
}

const CONNECT_MS = 15_000;
const SILENCE_MS = 120_000;
const IDLE_MS = 10_000;

export function openSmtpTransport(settings: SmtpSettings): MailTransport {
  const { url, oauth2, forceFrom, ca, timeLimitMs = 5 * 60_000 } = settings;
  const server = parseSmtpUrl(url, oauth2 !== undefined);
  if (forceFrom && !mailboxOf(forceFrom)) throw new Error(notASender(forceFrom));
  const tokens = oauth2 && tokenSource(oauth2);
  const inTurn = pLimit(server.options.maxConnections);
  const passwordAuth = server.user ? { user: server.user, pass: server.password } : undefined;
  const pool = createTransport({
    ...server.options,
    tls: { ...server.options.tls, ...(ca && { ca }) },
    auth: tokens ? tokenAuth(oauth2.user ?? server.user, tokens) : passwordAuth,
    pool: true,
    // Only the mailer may try again: it knows who has the mail already.
    maxRequeues: 0,
    connectionTimeout: CONNECT_MS,
    greetingTimeout: CONNECT_MS,
    socketTimeout: SILENCE_MS,
    idleTimeout: IDLE_MS,
    disableFileAccess: true,
    disableUrlAccess: true,
  });

  function noted(error: SmtpResult): SmtpResult {
    if (error.code === 'EAUTH') tokens?.forget();
    return error;
  }

  async function send(mail: Mail, stopping?: AbortSignal): Promise<RecipientOutcome[]> {
    const sender = forceFrom ?? mail.from;
    const from = mailboxOf(sender);
    if (!from) return mail.envelopeTo.map((address) => refused(address, notASender(sender)));

    const recipients = mail.envelopeTo.filter(isAddress);
    const attempt = async (): Promise<SmtpResult | null> =>
      stopping?.aborted
        ? null
        : pool.sendMail({
            ...toMessage(mail, from, recipients),
            signal: AbortSignal.timeout(timeLimitMs),
          });
    const result = recipients.length > 0 ? await inTurn(attempt).catch(noted) : {};
    if (!result) return [];
    return mail.envelopeTo.map((address) =>
      isAddress(address) ? outcomeOf(address, result) : refused(address, 'Not a valid address'),
    );
  }

  return {
    kind: 'smtp',
    send,
    async probe() {
      await pool.verify().catch((error: Error) => {
        throw noted(error);
      });
    },
    close: async () => pool.close(),
  };
}

function tokenAuth(user: string, tokens: TokenSource): SMTPPoolOptions['auth'] {
  if (!user) throw new Error('OAuth2 needs the mailbox as the user in the SMTP URL');
  return {
    type: 'OAuth2',
    user,
    provisionCallback(_user, wasRefused, done) {
      if (wasRefused) tokens.forget();
      tokens.get().then((token) => done(null, token), done);
    },
  };
}

function refused(address: string, error: string): RecipientOutcome {
  return { address, status: 'refused', error };
}

function notASender(text: string): string {
  return `The sender ${JSON.stringify(text)} is not a valid address`;
}
