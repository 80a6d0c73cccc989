import type { SMTPPoolOptions } from 'nodemailer';
import { z } from 'zod';
import { isLoopback } from './loopback.ts';

const urlOptions = z.strictObject({
  /** What we call ourselves in EHLO. */
  name: z.string().optional(),
  /** Microsoft 365 allows three at once. */
  maxConnections: z.coerce.number().int().min(1).max(100).default(3),
  requireTLS: z.stringbool().default(false),
  ignoreTLS: z.stringbool().optional(),
  'tls.rejectUnauthorized': z.stringbool().default(true),
  'tls.servername': z.string().optional(),
});

export interface SmtpServer {
  user: string;
  password: string;
  options: SMTPPoolOptions & { maxConnections: number };
}

/**
 * Reads an SMTP URL. nodemailer could, but lets the query override any option, among them those
 * that keep credentials encrypted. No message repeats the URL, which may hold a password.
 */
export function parseSmtpUrl(text: string, usesOAuth2: boolean): SmtpServer {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url?.hostname || !['smtp:', 'smtps:'].includes(url.protocol)) {
    throw new Error('The SMTP URL must look like smtp://user:password@host:587 or smtps://…');
  }
  const parsed = urlOptions.safeParse(Object.fromEntries(url.searchParams));
  if (!parsed.success) {
    const known = Object.keys(urlOptions.shape).join(', ');
    throw new Error(`The SMTP URL has an unknown or invalid option. It takes: ${known}`);
  }
  const query = parsed.data;
  const local = isLoopback(url);
  const secure = url.protocol === 'smtps:' || url.port === '465';
  const requireTLS = query.requireTLS || ((usesOAuth2 || url.username !== '') && !local);
  const servername = query['tls.servername'];
  return {
    user: decoded(url.username),
    password: decoded(url.password),
    options: {
      host: url.hostname.replace(/^\[|\]$/g, ''),
      port: Number(url.port || (secure ? 465 : 587)),
      secure,
      requireTLS,
      // A relay on this machine often offers STARTTLS with a certificate that nobody could verify.
      ignoreTLS: !requireTLS && (query.ignoreTLS ?? local),
      name: query.name,
      maxConnections: query.maxConnections,
      tls: {
        rejectUnauthorized: query['tls.rejectUnauthorized'],
        ...(servername && { servername }),
      },
    },
  };
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new Error('In the SMTP URL, write a % in the user or password as %25');
  }
}
