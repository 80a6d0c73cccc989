import type { MailChange } from '../contracts/mail-alerts.ts';
import type { Projection } from './engine/projection.ts';

/** Its id is that of the `ReportMailFlagged` event. */
export interface MailAlert extends MailChange {
  reportId: string;
  reportName: string;
  actor: string;
  at: string;
  closed: boolean;
}

export const mailAlerts: Projection<MailAlert> = {
  name: 'mailalerts',
  version: 1,
  indexes: [['closed', 'at']],
  changes({ id, type, data, actor, at }) {
    if (type === 'MailAlertClosed')
      return [{ id: data.alertId, apply: (alert) => alert && { ...alert, closed: true } }];
    if (type !== 'ReportMailFlagged') return [];
    const { reportId, name: reportName, outsideRecipients, sender } = data;
    const alert = { reportId, reportName, outsideRecipients, sender, actor: actor.username, at };
    return [{ id, apply: () => ({ ...alert, closed: false }) }];
  },
};
