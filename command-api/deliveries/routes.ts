import { z } from 'zod';
import { delivery, deliveryStatus, deliveryTrigger } from '../../contracts/deliveries.ts';
import { isoDate, listOf } from '../../contracts/fields.ts';
import { grantedIds } from '../../core/access/resources.ts';
import { isAutoMail } from '../../domain/reports.ts';
import { inTrueOrder } from '../../projections/clock.ts';
import { deliveries } from '../../projections/deliveries/deliveries.ts';
import { loadSeries, seriesById } from '../../projections/deliveries/series.ts';
import { among, matching, searching } from '../../projections/engine/conditions.ts';
import { reports } from '../../projections/reports.ts';
import { signedIn } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, oneOrMany, sortsBy } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { rehearsalRoutes } from '../rehearsals/routes.ts';
import { onDelivery } from './guard.ts';
import { DELIVERIES, presentDelivery } from './present.ts';
import { recipientRoutes } from './recipient-routes.ts';
import { deliveryResultRoutes } from './result-routes.ts';
import { scheduleRoutes } from './schedule-routes.ts';
import { sendRoutes } from './send-routes.ts';

const SORTS = [
  'requestedAt',
  'scheduledFor',
  'finishedAt',
  'startDate',
  'endDate',
  'status',
  'trigger',
  'reportName',
];

export const deliveryRoutes: Route[] = [
  route(`GET ${DELIVERIES}`, {
    summary: 'List deliveries',
    allow: signedIn,
    query: listQuery({
      filter: {
        reportId: oneOrMany(filterText),
        status: oneOrMany(deliveryStatus),
        trigger: oneOrMany(deliveryTrigger),
        resendOf: filterText,
        inOutbox: z.boolean(),
        startDate: isoDate,
        endDate: isoDate,
      },
      sorts: sortsBy(...SORTS),
      newestFirst: true,
    }),
    answer: listOf('deliveries', delivery),
    async handle(request) {
      const { api, caller, query } = request;
      const { q, ...fields } = query.filter;
      const where = [
        ...among('reportId', grantedIds(caller, 'auto_mail')),
        ...matching(fields),
        ...searching(q),
      ];
      const chronology = { time: 'requestedAt', position: 'requestPosition' };
      const page = await inTrueOrder(api, query.page, chronology);
      const { items, total } = await api.models.page(deliveries, { where, ...page });
      const owners = await api.models.get(reports, [
        ...new Set(items.map((each) => each.reportId)),
      ]);
      const reportOf = new Map(owners.map((report) => [report.id, report]));
      const seriesOf = await seriesById(api.models, items);
      const shown = items.flatMap((each) => {
        const report = reportOf.get(each.reportId);
        // A batch of events is projected into both collections at once, so the report can lag.
        if (!report || !isAutoMail(report)) return [];
        return presentDelivery(request, each, report, seriesOf.get(each.id) ?? [each]);
      });
      return listAnswer(request, 'deliveries', { items: await Promise.all(shown), total });
    },
  }),

  route(`GET ${DELIVERIES}/:id`, {
    summary: 'Read a delivery',
    allow: onDelivery,
    answer: delivery,
    async handle(request) {
      const { delivery: found, report } = request.subject;
      return presentDelivery(request, found, report, await loadSeries(request.api, found));
    },
  }),

  ...deliveryResultRoutes,
  ...recipientRoutes,
  ...sendRoutes,
  ...rehearsalRoutes,
  ...scheduleRoutes,
];
