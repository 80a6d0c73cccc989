// A report that is split gives each reader a mail with only their own rows.
import { z } from 'zod';
import { counted } from './counted.ts';
import { MAX_CELL_ADDRESSES, MAX_KEY_LENGTH } from './limits.ts';

export const splitMessages = {
  withCopies: 'CC and BCC cannot be used when each recipient gets only their own rows',
  withGroups: 'A group cannot be a recipient when each recipient gets only their own rows',
  needsColumn: 'Name the column that holds the addresses',
  withMailTo: 'Mail To must be empty when the recipients come from the data',
  needsData: 'This can be used only when the recipients come from the data',
  withChat: (name: string): string =>
    `A report that is split by recipient cannot go to a chat, such as "${name}"`,
  flawed: (mails: number): string =>
    `${counted(mails, 'mail')} went without a file, or with a PDF that lacks a character. The list of recipients says which.`,
  tooMany: (most: number): string =>
    `The data calls for more than ${most.toLocaleString('en-US')} mails, or ten times as many addresses (MAX_BURST_MAILS)`,
};

export const splitDefinition = z.object({
  /** The column that holds the address of each row's reader. `null` if the report is not split. */
  burstColumn: z.string().nullable(),
  /** `listed`: those in `mailTo` get a mail. `data`: everyone in `burstColumn` does. */
  burstRecipients: z.enum(['listed', 'data']),
  /** Each value of it gets one mail. Without it, each value of `burstColumn` does. */
  burstKeyColumn: z.string().nullable(),
  burstCcColumn: z.string().nullable(),
});
export type SplitDefinition = z.infer<typeof splitDefinition>;

export const NOT_SPLIT: SplitDefinition = {
  burstColumn: null,
  burstRecipients: 'listed',
  burstKeyColumn: null,
  burstCcColumn: null,
};

const columnName = z
  .string()
  .trim()
  .max(200)
  .nullish()
  .transform((name) => name || null);

export const splitFields = z.object({
  burstColumn: columnName,
  burstRecipients: splitDefinition.shape.burstRecipients.default('listed'),
  burstKeyColumn: columnName,
  burstCcColumn: columnName,
});

export function isFromData(report: Partial<Pick<SplitDefinition, 'burstRecipients'>>): boolean {
  return report.burstRecipients === 'data';
}

/** Why some rows go to nobody. */
export const UNMATCHED_CAUSES = {
  not_listed: 'The address is not in Mail To',
  no_address: 'There is no address',
  invalid_address: 'The address is not valid',
  addresses_differ: 'Its rows disagree on the address',
  invalid_cc: 'The CC address is not valid',
  cc_differs: 'Its rows disagree on the CC address',
  too_many_addresses: `A cell holds more than ${MAX_CELL_ADDRESSES} addresses`,
  no_key: 'There is no key',
  long_key: `The key is longer than ${MAX_KEY_LENGTH} characters`,
  key_differs: 'Another section writes its key differently',
  not_in_first_section: 'The first section has no row with this key',
};
export type UnmatchedCause = keyof typeof UNMATCHED_CAUSES;

/** The rows of one key that go to nobody. */
export const unmatchedKey = z.object({
  key: z.string(),
  cause: z.enum(Object.keys(UNMATCHED_CAUSES) as UnmatchedCause[]),
  /** The cell that is not valid, or two that disagree. */
  values: z.array(z.string()),
  rowCount: z.number().int(),
});
export type UnmatchedKey = z.infer<typeof unmatchedKey>;

/** How far a delivery to recipients from the data has come. All but `mails` count addresses. */
export const mailCounts = z.object({
  mails: z.number().int(),
  recipients: z.number().int(),
  /** A mail server accepted theirs. */
  sent: z.number().int(),
  outbox: z.number().int(),
  failed: z.number().int(),
  /** How many mails went without a file, or with a PDF that lacks a character. */
  flawed: z.number().int().optional(),
});
export type MailCounts = z.infer<typeof mailCounts>;

export function pendingOf({ recipients, sent, outbox, failed }: MailCounts): number {
  return recipients - sent - outbox - failed;
}
