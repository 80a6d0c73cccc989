// Admins are told when someone else sends a schedule's mail outside, or under another sender.
import { z } from 'zod';
import type { EventOf } from './envelope.ts';

/** What the admins are told of. At least one of the two is there. */
export const mailChange = z.object({
  outsideRecipients: z.array(z.string()),
  /** `before` is `null` for a new schedule. */
  sender: z.object({ before: z.string().nullable(), after: z.string() }).nullable(),
});
export type MailChange = z.infer<typeof mailChange>;

export const mailAlertEvents = {
  /** `alertId` is the id of the `ReportMailFlagged` event. */
  MailAlertClosed: z.object({
    alertId: z.string(),
    reportId: z.string(),
    reportName: z.string(),
    /** The admins whose mail the server accepted, and those whose mail it did not. */
    told: z.array(z.string()),
    notTold: z.array(z.string()),
    inOutbox: z.boolean(),
  }),
};
export type MailAlertEvent = EventOf<typeof mailAlertEvents>;

/** As in "added the outside recipient a@b.example, and set the sender to c@d.example". */
export function mailChangeInWords({ outsideRecipients, sender }: MailChange): string {
  const noun = outsideRecipients.length === 1 ? 'recipient' : 'recipients';
  const from = sender?.before ? `changed the sender from ${sender.before}` : 'set the sender';
  return [
    outsideRecipients.length > 0 && `added the outside ${noun} ${outsideRecipients.join(', ')}`,
    sender && `${from} to ${sender.after}`,
  ]
    .filter(Boolean)
    .join(', and ');
}
