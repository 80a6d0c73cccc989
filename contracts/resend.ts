import { z } from 'zod';
import { confirmation, reach } from './deliveries.ts';
import { version } from './fields.ts';
import { MAX_CHOSEN_RECIPIENTS, MAX_REPORT_DESTINATIONS } from './limits.ts';

export const resendMessages = {
  reportDeleted: 'The report was deleted, so its mail cannot be resent.',
  isTest: 'A test cannot be resent. Send a new one.',
  unfinished: 'This delivery is still under way. Resend it once it has ended.',
  noRecipients: 'None of its recipients is on the report any more. Choose whom to send it to.',
  strangers: (addresses: string[]): string =>
    `A resend goes only to addresses that are on the report. Not among them: ${addresses.join(', ')}`,
  changed: 'The report or its mail changed since this was shown. Check it, and confirm again.',
  nobodyOwed: 'Everyone has this mail. Choose whom to send it to again.',
  notRecipients: (names: string[]): string =>
    `Not recipients of this delivery: ${names.join(', ')}`,
  nothingToCount: 'The recipients of this report are listed, so its plan for a resend names them.',
  notFromData: 'Only recipients from the data have ids',
  tooManyChosen: `At most ${MAX_CHOSEN_RECIPIENTS} recipients can be chosen for one resend`,
  seriesUnfinished: 'Another delivery of this mail is under way. Wait until it has ended.',
  otherDestinations: 'A resend goes only to destinations that are on the report',
  chosenNeedRows:
    'Chosen recipients get the rows that were stored, and those can no longer be sent.',
  listGone: 'The list of those who have this mail is past its retention time. Use Run Now.',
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
  /** Those on the report. `new` ones were added since. */
  destinations: z.array(
    z.object({
      destinationId: z.string(),
      name: z.string(),
      state: reach.shape.state,
      isDefault: z.boolean(),
      queryCause: queryCause.nullable(),
    }),
  ),
  /** Set if the recipients come from the data. `recipients` is then empty. */
  fromData: z
    .object({
      /** How many addresses in the latest rows lack the mail. `null` if no rows were split. */
      owed: z.number().int().nullable(),
      /** With one, a resend goes to everyone in a new query's rows who lacks the mail. */
      queryCause: queryCause.nullable(),
      /** Whether recipients of this delivery can be chosen. They get its stored rows. */
      canChoose: z.boolean(),
    })
    .nullable(),
  /** Today's split, which a new query follows. */
  burstColumn: z.string().nullable(),
  /** A resend that sends this back is refused if any of the above has changed. */
  confirm: z.string(),
});
export type ResendPlan = z.infer<typeof resendPlan>;

export const resendRequest = z.object({
  recipients: z.array(z.string().trim().max(254)).min(1).optional(),
  /** For recipients from the data: some of this delivery's, by their ids. */
  recipientIds: z.array(z.string().max(20)).min(1).max(MAX_CHOSEN_RECIPIENTS).optional(),
  /** Runs the query though the stored rows would do: to find addresses that were corrected in the data. */
  queryAgain: z.boolean().optional(),
  /** If any of the three lists is given, the resend goes to nothing but what they name. */
  destinationIds: z.array(z.string().max(100)).max(MAX_REPORT_DESTINATIONS).optional(),
  /** The `confirm` of the count that the sender saw. If the data then has other recipients, nothing is sent. */
  counted: confirmation.optional(),
  version: version.optional(),
  confirm: z.string().max(100).optional(),
});
export type ResendRequest = z.infer<typeof resendRequest>;
