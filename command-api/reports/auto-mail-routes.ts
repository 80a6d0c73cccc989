import { z } from 'zod';
import { autoMailReport, recipientRemoval, removeRecipient } from '../../contracts/auto-mail.ts';
import { reason, version } from '../../contracts/fields.ts';
import { editReport, removeFromSchedules } from '../../core/reports/commands.ts';
import { matching } from '../../projections/engine/conditions.ts';
import { reports, sentTo } from '../../projections/reports.ts';
import { onReport, requires } from '../http/guards.ts';
import { route, type Route } from '../http/route.ts';
import { presentLoaded } from './present.ts';

function switchRoute(action: 'pause' | 'activate', summary: string): Route {
  return route(`POST /api/reports/auto-mail/:id/${action}`, {
    summary,
    allow: onReport('auto_mail', 'edit'),
    body: z.object({ version, reason }).partial(),
    answer: autoMailReport,
    async handle(request) {
      const { api, caller, subject, body, cause } = request;
      const edit = { ...body, fields: { isActive: action === 'activate' } };
      return presentLoaded(request, await editReport(api, caller, subject, edit, cause));
    },
  });
}

export const autoMailRoutes: Route[] = [
  switchRoute('pause', 'Pause an auto-mail report'),
  switchRoute('activate', 'Activate an auto-mail report'),

  route('POST /api/reports/auto-mail/remove-recipient', {
    summary: 'Take an address off every auto-mail report',
    allow: requires('changeGuardedReports'),
    body: removeRecipient,
    answer: recipientRemoval,
    async handle({ api, body: { address }, cause }) {
      await api.models.current();
      const live = { kind: 'auto_mail', deleted: false };
      const listing = await api.models.find(reports, {
        where: [...matching(live), sentTo(address)],
      });
      const others = await api.models.find(reports, {
        where: matching({ ...live, hasUnlistedRecipients: true }),
      });
      const notChanged = others.map(({ definition }) => definition.name);
      return { ...(await removeFromSchedules(api, address, listing, cause)), notChanged };
    },
  }),
];
