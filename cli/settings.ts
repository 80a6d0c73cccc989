import { z } from 'zod';
import { mailboxOf } from '../adapters/mail/smtp-message.ts';
import { parseSmtpUrl } from '../adapters/mail/smtp-url.ts';
import { registrationMode } from '../contracts/auth.ts';
import { messageOf } from '../contracts/errors.ts';
import { locale } from '../contracts/layout.ts';
import {
  DEFAULT_LIMITS,
  type Limits,
  MIN_PASSWORD_LENGTH,
  settingFor,
} from '../contracts/limits.ts';
import { storedTimeZone } from '../contracts/time-zones.ts';
import { check } from '../contracts/validation.ts';
import { checkUrl } from '../warehouse/url.ts';

const because = (cause: string): { params: { cause: string } } => ({ params: { cause } });

/** `cause` completes a sentence that starts with the setting's name. */
function textThat(isValid: (text: string) => boolean, cause: string): z.ZodString {
  return z.string().refine(isValid, because(cause));
}

function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): z.ZodType<number, string> {
  const bounds =
    most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  return textThat(
    (text) => /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most,
    `must be a whole number ${bounds}`,
  ).transform(Number);
}

function address(isValid: (text: string) => boolean): z.ZodString {
  return textThat(isValid, 'must be an e-mail address');
}

function secret(least: number): z.ZodString {
  return textThat((text) => text.length >= least, `must be at least ${least} characters`);
}

/** A URL that its own parser accepts. No message repeats it, since it may hold a password. */
function urlFor(parse: (url: string) => unknown): z.ZodString {
  return z.string().superRefine((url, context) => {
    try {
      parse(url);
    } catch (error) {
      context.addIssue({ code: 'custom', ...because(`cannot be used: ${messageOf(error)}`) });
    }
  });
}

function startingWith(...schemes: string[]): z.ZodString {
  const hasScheme = (url: string): boolean => schemes.some((scheme) => url.startsWith(scheme));
  return textThat(hasScheme, `must start with ${schemes.join(' or ')}`);
}

const list = z.string().transform((text) =>
  text
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean),
);
const text = z.string().optional();
const flag = z.stringbool().default(false);
const warehouseUrl = urlFor((url) => checkUrl(url, true)).optional();

const fields = z.object({
  HOST: z.string().default('127.0.0.1'),
  PORT: wholeNumber(0, 65_535).default(3000),
  PUBLIC_URL: startingWith('http://', 'https://')
    .refine(
      (url) => URL.canParse(url) && new URL(url).href === `${new URL(url).origin}/`,
      because('must be a scheme, a host and a port, with no path'),
    )
    .optional(),
  TRUST_PROXY: wholeNumber(0, 10).default(0),
  DATA_DIR: text,
  EXPORT_DIR: text,
  UI_DIR: text,
  SECRET_KEY: secret(32).optional(),
  ADMIN_USERNAME: z.string().trim().min(1).max(100).default('admin'),
  ADMIN_EMAIL: address((email) => /^[^\s@]+@[^\s@]+$/.test(email)).default('admin@localhost'),
  ADMIN_PASSWORD: secret(MIN_PASSWORD_LENGTH).optional(),
  REGISTRATION: registrationMode.optional(),
  /** An abbreviation stops only a new installation, which `start` sees to. */
  TIME_ZONE: storedTimeZone.optional(),
  LOCALE: locale.default('en-US'),
  DEMO_EXPOSED: flag,
  RETAIN_DAYS: wholeNumber(1, 36_500).default(400),
  AUTO_CLEANUP: flag,
  SEAL_MINUTES: wholeNumber(1, 10_080).default(60),
  LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error']).default('info'),
  METRICS_TOKEN: text,
  SHUTDOWN_SECONDS: wholeNumber(0, 3600).default(25),

  WAREHOUSE_URL: warehouseUrl,
  WAREHOUSE_UPLOAD_URL: warehouseUrl,

  SMTP_URL: text,
  SMTP_CA_FILE: text,
  SMTP_OAUTH_TOKEN_URL: startingWith('https://', 'http://').optional(),
  SMTP_OAUTH_CLIENT_ID: text,
  SMTP_OAUTH_CLIENT_SECRET: text,
  SMTP_OAUTH_REFRESH_TOKEN: text,
  SMTP_OAUTH_SCOPE: text,
  MAIL_FROM: address((from) => mailboxOf(from) !== null).default('almanac@localhost'),
  MAIL_ALLOWED_DOMAINS: list
    .transform((domains) => domains.map((domain) => domain.toLowerCase().replace(/^@/, '')))
    .refine(
      (domains) =>
        domains.length > 0 && domains.every((domain) => /^[\p{L}\p{N}._-]+$/u.test(domain)),
      because('must be domain names, separated by commas'),
    )
    .optional(),
  MAIL_FORCE_FROM: flag,
  MAIL_PER_MINUTE: wholeNumber(1).optional(),

  EVENTSTORE_URL: startingWith('esdb://', 'esdb+discover://').optional(),
  MONGODB_URL: startingWith('mongodb://', 'mongodb+srv://').optional(),
  KAFKA_BROKERS: list
    .refine(
      (brokers) => brokers.length > 0 && brokers.every((broker) => /^[^\s/]+:\d+$/.test(broker)),
      because('must be host:port, separated by commas'),
    )
    .optional(),
  KAFKA_TOPIC: z
    .string()
    .regex(/^[\w.-]{1,200}$/)
    .default('almanac.deliveries'),
  KAFKA_TLS: flag,
  KAFKA_CA_FILE: text,
  KAFKA_CERT_FILE: text,
  KAFKA_KEY_FILE: text,
  KAFKA_SASL_MECHANISM: z.enum(['plain', 'scram-sha-256', 'scram-sha-512']).default('plain'),
  KAFKA_USERNAME: text,
  KAFKA_PASSWORD: text,
});

type Fields = z.infer<typeof fields>;
export type Settings = Fields & { limits: Limits };

type Names = (keyof Fields)[];

const SERVICES: Names = ['EVENTSTORE_URL', 'MONGODB_URL', 'KAFKA_BROKERS'];
const KAFKA_SIGN_IN: Names = ['KAFKA_USERNAME', 'KAFKA_PASSWORD'];
const KAFKA_CERTIFICATE: Names = ['KAFKA_CERT_FILE', 'KAFKA_KEY_FILE'];
const OAUTH: Names = ['SMTP_OAUTH_TOKEN_URL', 'SMTP_OAUTH_CLIENT_ID'];

/** Each setting of `given` is refused without all of `needed`. */
const NEEDS: { given: Names; needed: Names }[] = [
  { given: SERVICES, needed: [...SERVICES, 'SECRET_KEY'] },
  { given: ['WAREHOUSE_UPLOAD_URL'], needed: ['WAREHOUSE_URL'] },
  { given: KAFKA_SIGN_IN, needed: KAFKA_SIGN_IN },
  { given: KAFKA_CERTIFICATE, needed: KAFKA_CERTIFICATE },
  {
    given: [...OAUTH, 'SMTP_OAUTH_CLIENT_SECRET', 'SMTP_OAUTH_REFRESH_TOKEN'],
    needed: ['SMTP_URL', ...OAUTH],
  },
];

export const SETTING_NAMES = [
  ...Object.keys(fields.shape),
  ...Object.keys(DEFAULT_LIMITS).map(settingFor),
];

function read<T>(schema: z.ZodType<T>, env: Record<string, unknown>): T {
  const checked = check(schema, env);
  if (checked.errors) throw new Error(Object.values(checked.errors).join('; '));
  return checked.value;
}

function readLimits(env: Record<string, unknown>): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const limit of Object.keys(limits) as (keyof Limits)[]) {
    const name = settingFor(limit);
    // A timer of more than 24 days would fire at once.
    const most = limit.endsWith('Seconds') ? 7 * 24 * 60 * 60 : undefined;
    limits[limit] =
      read(z.object({ [name]: wholeNumber(1, most).optional() }), env)[name] ?? limits[limit];
  }
  return limits;
}

/** Checks the environment. An empty variable counts as unset. Throws one line that names each bad one. */
export function parseSettings(environment: Record<string, string | undefined>): Settings {
  const env = Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== ''));
  const settings = read(fields, env);
  for (const { given, needed } of NEEDS) {
    const set = given.find((name) => settings[name] !== undefined);
    const missing = needed.filter((name) => settings[name] === undefined);
    if (set && missing.length > 0)
      throw new Error(`${set} is set, so ${missing.join(' and ')} must be set too`);
  }
  const usesOAuth2 = settings.SMTP_OAUTH_TOKEN_URL !== undefined;
  read(z.object({ SMTP_URL: urlFor((url) => parseSmtpUrl(url, usesOAuth2)).optional() }), env);
  return { ...settings, limits: readLimits(env) };
}
