// Where a report goes beside mail.
import { z } from 'zod';
import { instant, version, visibleLine } from './fields.ts';
import { documentFormat } from './layout.ts';
import { MAX_REPORT_DESTINATIONS } from './limits.ts';

export const destinationType = z.enum(['folder', 'sftp', 's3', 'slack', 'teams', 'webhook'], {
  error: 'The type must be folder, sftp, s3, slack, teams or webhook',
});
export type DestinationType = z.infer<typeof destinationType>;

export const DESTINATION_LABELS: Record<DestinationType, string> = {
  folder: 'Folder',
  sftp: 'SFTP',
  s3: 'S3 storage',
  slack: 'Slack',
  teams: 'Microsoft Teams',
  webhook: 'Webhook',
};

export const MAX_DESTINATIONS = 200;

export const destinationMessages = {
  nameTaken: (name: string): string => `There is already a destination named "${name}"`,
  tooMany: `There can be at most ${MAX_DESTINATIONS} destinations`,
  typeIsFixed: "A destination's type cannot be changed. Create a new destination.",
  notOfType: (setting: string, type: DestinationType): string =>
    `A destination of the type ${type} has no ${setting}`,
  urlInPart: 'Part of this URL is hidden. To change it, enter the whole URL.',
  typeAgain: (setting: SettingName): string =>
    `The URL names another server, so enter the ${SECRET_WORDS[setting]} again`,
  noExportDir: 'Folder destinations are off, because the setting EXPORT_DIR is not set',
  hostKeyUnconfirmed:
    "The server's host key is not confirmed yet. An administrator must test the destination and confirm it.",
  secretsLost:
    "The destination's URL and secrets were lost with the old SECRET_KEY. An administrator must enter them again.",
  deleted: 'The destination has been deleted',
};

/** It takes a message, and no files. */
export function isChat(type: DestinationType): boolean {
  return type === 'slack' || type === 'teams';
}

/** It takes files, and no message. */
export function isFileStorage(type: DestinationType): boolean {
  return type === 'folder' || type === 'sftp' || type === 's3';
}

export const reportDestination = z.object({
  destinationId: z.string(),
  formats: z.array(documentFormat),
});
export type ReportDestination = z.infer<typeof reportDestination>;

export const reportDestinationsInput = z
  .array(
    z.object({
      destinationId: z.string('Choose a destination').min(1, 'Choose a destination').max(100),
      formats: z
        .array(documentFormat)
        .transform((formats) => [...new Set(formats)])
        .default([]),
    }),
  )
  .max(MAX_REPORT_DESTINATIONS, `A report can have at most ${MAX_REPORT_DESTINATIONS} destinations`)
  .refine(
    (all) => new Set(all.map(({ destinationId }) => destinationId)).size === all.length,
    'A destination is on this report twice',
  )
  .default([]);

function setting(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength)
    .refine((value) => !/[\0\p{Surrogate}]/u.test(value), {
      params: { cause: 'holds a character that is not text' },
    });
}

/** Each type has some of them. The transports check what they hold. */
const givenSettings = z
  .object({
    path: setting(500).trim().nullable(),
    url: setting(2000).trim().nullable(),
    password: setting(1000).nullable(),
    privateKey: setting(20_000).nullable(),
    passphrase: setting(1000).nullable(),
    hostKey: setting(4000).trim().nullable(),
    region: setting(100).trim().nullable(),
    accessKeyId: setting(200).trim().nullable(),
    secretAccessKey: setting(1000).trim().nullable(),
    secret: setting(1000).nullable(),
  })
  .partial();
export type GivenSettings = z.infer<typeof givenSettings>;

const settingName = givenSettings.keyof();
export type SettingName = z.infer<typeof settingName>;
export type DestinationSettings = Partial<Record<SettingName, string>>;

export const SETTING_NAMES = settingName.options;

export const SETTINGS_OF: Record<DestinationType, SettingName[]> = {
  folder: ['path'],
  sftp: ['url', 'password', 'privateKey', 'passphrase', 'hostKey'],
  s3: ['url', 'region', 'accessKeyId', 'secretAccessKey'],
  slack: ['url'],
  teams: ['url'],
  webhook: ['url', 'secret'],
};

const SECRET_WORDS: Partial<Record<string, string>> = {
  password: 'password',
  privateKey: 'private key',
  passphrase: 'passphrase',
  secretAccessKey: 'secret access key',
  secret: 'signing secret',
};

/** It is never answered. A URL is answered in part: see `shownUrl`. */
export function isSecret(name: string): boolean {
  return Object.hasOwn(SECRET_WORDS, name);
}

export const createDestination = givenSettings.extend({
  name: visibleLine('Destination name is required', 100),
  type: destinationType,
});

/** A secret that is left out or empty is kept, unless the URL names another server. */
export const updateDestination = createDestination.extend({ version }).partial();

export const testOutcome = z.enum(['passed', 'failed', 'unconfirmed']);

export const destination = z.object({
  id: z.string(),
  name: z.string(),
  type: destinationType,
  path: z.string().nullable(),
  /** With `…` in place of what may be a token. Sent back as it is, it keeps the stored URL. */
  url: z.string().nullable(),
  hostKey: z.string().nullable(),
  region: z.string().nullable(),
  accessKeyId: z.string().nullable(),
  /** The names of the secrets that it has. */
  stored: z.array(settingName),
  /** Its URL and secrets were lost in a restore under a new key. */
  needsSettings: z.boolean(),
  /** Of its present settings. */
  lastTest: z
    .object({ at: instant, outcome: testOutcome, error: z.string().nullable() })
    .nullable(),
  lastDelivery: z
    .object({
      at: instant,
      deliveryId: z.string(),
      reportName: z.string(),
      status: z.enum(['sent', 'retrying', 'failed']),
      error: z.string().nullable(),
    })
    .nullable(),
  createdAt: instant,
  version,
});
export type Destination = z.infer<typeof destination>;

/** A sentence on the latest test or delivery, whichever came last, if that failed. */
export function latestFailure({
  lastTest,
  lastDelivery,
}: Pick<Destination, 'lastTest' | 'lastDelivery'>): string | null {
  if (lastTest && lastTest.at >= (lastDelivery?.at ?? ''))
    return lastTest.outcome === 'failed' ? `The latest test failed: ${lastTest.error}` : null;
  if (!lastDelivery || lastDelivery.status === 'sent') return null;
  const { reportName, status, error } = lastDelivery;
  const outcome = status === 'failed' ? 'failed' : 'did not get through';
  return `The latest delivery, of "${reportName}", ${outcome}${error ? `: ${error}` : ''}`;
}

export const destinationTest = z.object({
  ok: z.boolean(),
  /** What the test did, if it worked. */
  message: z.string().nullable(),
  error: z.string().nullable(),
  /** The other side's own words. */
  detail: z.string().nullable(),
  /** An SFTP server's fingerprint, if it is not the pinned one. A PUT of it confirms it. */
  hostKey: z.string().nullable(),
  /** The one that `hostKey` would replace. */
  pinnedHostKey: z.string().nullable(),
  /** Of the destination as it was tested. */
  version,
});
export type DestinationTest = z.infer<typeof destinationTest>;

/** `exportDir` is the setting `EXPORT_DIR`. */
export const destinationOptions = z.object({ exportDir: z.string().nullable() });
export type DestinationOptions = z.infer<typeof destinationOptions>;
