import { z } from 'zod';
import {
  autoMailReport,
  recipientRemoval,
  type RecipientRemoval,
  removeRecipient,
} from '../../contracts/auto-mail.ts';
import { reason, version } from '../../contracts/fields.ts';
import { reportDecider, reportStream } from '../../core/reports.ts';
import { matching } from '../../projections/engine/conditions.ts';
import { reports } from '../../projections/reports.ts';
import { admins, onReport } from '../http/guards.ts';
import { route, type Route } from '../http/route.ts';
import { editReport } from './commands.ts';
import { presentLoaded } from './present.ts';

function switchRoute(action: 'pause' | 'activate', summary: string): Route {
  return route({
    method: 'POST',
    path: `/api/reports/auto-mail/:id/${action}`,
    summary,
    allow: onReport('auto_mail', 'edit'),
    body: z.object({ version, reason }).partial(),
    answer: autoMailReport,
    async handle(request) {
      const fields = { isActive: action === 'activate' };
      return presentLoaded(request, await editReport(request, { ...request.body, fields }));
    },
  });
}

export const autoMailRoutes: Route[] = [
  switchRoute('pause', 'Pause an auto-mail report'),
  switchRoute('activate', 'Activate an auto-mail report'),

  route({
    method: 'POST',
    path: '/api/reports/auto-mail/remove-recipient',
    summary: 'Take an address off every auto-mail report',
    allow: admins(),
    body: removeRecipient,
    answer: recipientRemoval,
    async handle({ api, body: { address }, cause }): Promise<RecipientRemoval> {
      await api.models.current();
      const where = matching({ kind: 'auto_mail', deleted: false });
      where.push({ op: 'has', field: 'recipients', value: address.toLowerCase() });
      const removal: RecipientRemoval = { changed: [], paused: [] };
      for (const { id, definition } of await api.models.find(reports, { where })) {
        const { events } = await api.journal.execute(
          reportStream('auto_mail', id),
          reportDecider,
          { type: 'RemoveRecipient', address },
          cause,
        );
        const types = events.map(({ type }) => type);
        if (types.includes('ReportPaused')) removal.paused.push(definition.name);
        else if (types.includes('ReportUpdated')) removal.changed.push(definition.name);
      }
      return removal;
    },
  }),
];
