import { z } from 'zod';
import { reach } from './deliveries.ts';
import { version } from './fields.ts';

export const resendMessages = {
  reportDeleted: 'The report was deleted, so its mail cannot be resent.',
  isTest: 'A test cannot be resent. Send a new one.',
  unfinished: 'This delivery is still under way. Resend it once it has ended.',
  noRecipients: 'None of its recipients is on the report any more. Choose whom to send it to.',
  strangers: (addresses: string[]): string =>
    `A resend goes only to addresses that are on the report. Not among them: ${addresses.join(', ')}`,
  changed: 'The report or its mail changed since this was shown. Check it, and confirm again.',
  forAdmins: 'Only an administrator can resend a mail that goes only to those who have rows.',
};

/**
 * Why the query must run again. `not_stored`: it failed, never ran, or its rows were cleaned up.
 * `empty`: there were no rows. `split`: the report was split, or split by another column, since.
 * `new_address`: the stored rows were not split for this address. `unmatched`: some rows
 * matched no recipient. `query_changed`: the address is new, and so is the query.
 */
export const queryCause = z.enum([
  'not_stored',
  'empty',
  'split',
  'new_address',
  'unmatched',
  'query_changed',
]);
export type QueryCause = z.infer<typeof queryCause>;

/** What a resend would do now. */
export const resendPlan = z.object({
  /** Of the report. */
  version,
  /** Everyone on the report. */
  recipients: z.array(
    z.object({
      address: z.string(),
      state: reach.shape.state,
      /** It was not a recipient of the first delivery. */
      isNew: z.boolean(),
      /** A resend without `recipients` goes to it. */
      isDefault: z.boolean(),
      /** The dialog opens with it ticked. */
      isSuggested: z.boolean(),
      /** If any chosen address has one, everyone chosen gets the rows of a new query. */
      queryCause: queryCause.nullable(),
    }),
  ),
  /** Today's split, which a new query follows. */
  burstColumn: z.string().nullable(),
  /** A resend that sends this back is refused if any of the above has changed. */
  confirm: z.string(),
});
export type ResendPlan = z.infer<typeof resendPlan>;

export const resendRequest = z.object({
  recipients: z.array(z.string().trim().max(254)).min(1).optional(),
  version: version.optional(),
  confirm: z.string().max(100).optional(),
});
export type ResendRequest = z.infer<typeof resendRequest>;
