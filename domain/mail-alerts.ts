import type { MailAlertEvent } from '../contracts/mail-alerts.ts';
import type { Decider } from './decider.ts';

export function mailAlertStream(alertId: string): string {
  return `mail_alert-${alertId}`;
}

/** The state is whether the alert has been closed, which happens once. */
export const mailAlertDecider: Decider<MailAlertEvent['data'], boolean, MailAlertEvent> = {
  initial: false,
  decide: (data, isClosed) => (isClosed ? [] : [{ type: 'MailAlertClosed', data }]),
  evolve: () => true,
};
