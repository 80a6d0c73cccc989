import { z } from 'zod';
import { notFound } from '../../contracts/errors.ts';
import { listOf } from '../../contracts/fields.ts';
import { asUserIdInput, ownValues, sqlWriter } from '../../contracts/own-rows.ts';
import { loadTarget } from '../../core/access/resources.ts';
import { ownValuesOf, viewerOf } from '../../core/executions/own-rows.ts';
import { sqlWritersOn } from '../../projections/sql-writers.ts';
import { onReport, requires } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, pageOf, sortsBy } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';

export const ownRowsRoutes: Route[] = [
  route('GET /api/reports/instant/:id/own-rows', {
    summary: 'Read to which rows a run would be limited',
    allow: onReport('instant_report', 'execute'),
    query: z.object({ asUserId: asUserIdInput }),
    answer: ownValues,
    handle: ({ caller, subject: report, query }) =>
      ownValuesOf(viewerOf(caller, query.asUserId), report.definition.parameters, report),
  }),

  route('GET /api/admin/data-sources/:id/sql-writers', {
    summary: 'List who, beside the admins, can write SQL on a data source',
    allow: requires('manageDataSources'),
    query: listQuery({
      filter: { exceptReportId: filterText },
      sorts: sortsBy('userName', 'username'),
    }),
    answer: listOf('writers', sqlWriter),
    async handle(request) {
      const { api, caller, id, query } = request;
      const target = { resourceType: 'data_source', resourceId: id } as const;
      const source = await loadTarget(api, caller.access, target);
      if (!source || source.deleted) throw notFound('Data source');
      const all = await sqlWritersOn(api.models, caller, id, query.filter.exceptReportId);
      const found = pageOf(all, query, ({ userName, username }) => [userName, username]);
      return listAnswer(request, 'writers', found);
    },
  }),
];
