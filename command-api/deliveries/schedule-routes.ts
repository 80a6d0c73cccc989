import {
  DEFAULTED_FIELDS,
  schedulePreview,
  schedulePreviewRequest,
} from '../../contracts/schedule.ts';
import { authoriseReport } from '../../core/access/authorise.ts';
import { isoNow } from '../../core/clock/clock.ts';
import { previewSchedule } from '../../core/deliveries/schedule-preview.ts';
import { signedIn } from '../http/guards.ts';
import { route, type Route } from '../http/route.ts';

export const scheduleRoutes: Route[] = [
  route('POST /api/reports/schedule-preview', {
    summary: 'List the next runs of a schedule, with their periods',
    allow: signedIn,
    body: schedulePreviewRequest,
    documentedBody: schedulePreviewRequest.out.partial(DEFAULTED_FIELDS),
    ignoresIdempotencyKey: true,
    answer: schedulePreview,
    async handle({
      api,
      caller,
      body: { from = isoNow(api.clock), count, reportId, timeZone, ...fields },
    }) {
      if (reportId === undefined) {
        const schedule = { ...fields, timeZone: timeZone ?? api.config.timeZone };
        return previewSchedule(api, schedule, { from, count });
      }
      const report = await authoriseReport(
        api,
        caller,
        { kind: 'auto_mail', id: reportId },
        'read',
      );
      const schedule = { ...fields, timeZone: timeZone ?? report.definition.timeZone };
      return previewSchedule(api, schedule, { reportId: report.id, from, count });
    },
  }),
];
