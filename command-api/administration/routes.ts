import { z } from 'zod';
import {
  type AdminActivity,
  adminActivity,
  administrationMessages,
  cleanup,
  databaseStats,
  logLine,
  performanceReport,
  systemHealth,
} from '../../contracts/administration.ts';
import { fileFormat } from '../../contracts/auto-mail.ts';
import { invalid } from '../../contracts/errors.ts';
import { instantInput, listOf } from '../../contracts/fields.ts';
import { cleanUp } from '../../core/administration/cleanup.ts';
import { isoNow } from '../../core/clock/clock.ts';
import { checkNow } from '../../projections/administration/health/check.ts';
import { performanceReportOf } from '../../projections/administration/performance.ts';
import { databaseStatsOf } from '../../projections/administration/statistics.ts';
import { feed, type FeedRecord, personBehind } from '../../projections/audit/feed.ts';
import { inTrueOrder } from '../../projections/clock.ts';
import { matching, searching } from '../../projections/engine/conditions.ts';
import type { Api } from '../api.ts';
import { exportAnswer } from '../http/downloads.ts';
import { requires } from '../http/guards.ts';
import { listAnswer, listQuery, oneOrMany } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { performanceRows } from './performance-rows.ts';

const allow = requires('administer', administrationMessages.denied);

const { type, status } = adminActivity.shape;

async function present(api: Api, record: FeedRecord): Promise<AdminActivity> {
  return {
    id: record.eventId,
    type: type.parse(record.activity),
    user: await personBehind(api, record),
    description: record.summary,
    timestamp: record.at,
    status: record.status,
  };
}

const recentActivityRoute: Route = route('GET /api/admin/recent-activity', {
  summary: 'List sign-ins, runs, deliveries, uploads and new accounts',
  allow,
  query: listQuery({
    filter: { type: oneOrMany(type), status },
    sorts: { timestamp: 'at', id: 'at' },
    newestFirst: true,
  }),
  answer: listOf('activities', adminActivity),
  async handle(request) {
    const { api, query } = request;
    const { q, id: eventId, type: types, ...fields } = query.filter;
    const others = [...matching({ eventId, ...fields }), ...searching(q)];
    const ofTypes = matching({ activity: types ?? type.options });
    // Asked this way, the store walks back through time and stops, rather than sorting them all.
    const ofAnyType = [{ op: 'ne', field: 'activity', value: null } as const];
    const page = await inTrueOrder(api, query.page, { time: 'at', position: 'id' });
    const [records, total] = await Promise.all([
      api.models.find(feed, {
        where: [...(types ? ofTypes : ofAnyType), ...others],
        ...page,
      }),
      api.models.count(feed, [...ofTypes, ...others]),
    ]);
    const items = await Promise.all(records.map((record) => present(api, record)));
    return listAnswer(request, 'activities', { items, total });
  },
});

const logsRoute: Route = route('GET /api/admin/logs', {
  summary: "Search the servers' logs",
  allow,
  query: listQuery({
    filter: { level: logLine.shape.level, from: instantInput, to: instantInput },
    sorts: { time: 'time', id: 'time' },
    newestFirst: true,
  }),
  answer: listOf('logs', logLine),
  async handle(request) {
    const { q, id, ...fields } = request.query.filter;
    const { offset, limit, sort } = request.query.page;
    if (id) throw invalid({ filter: 'Logs cannot be filtered by id' });
    const text = q?.trim() || undefined;
    const query = { ...fields, text, oldestFirst: sort.direction === 'asc', offset, limit };
    const { entries, total } = await request.api.state.findLogs(query);
    return listAnswer(request, 'logs', { items: entries, total });
  },
});

export const administrationRoutes: Route[] = [
  route('GET /api/admin/system-health', {
    summary: 'Probe every service now',
    allow,
    answer: systemHealth,
    handle: async ({ api }) => (await checkNow(api)).health,
  }),

  route('GET /api/admin/database-stats', {
    summary: 'Count users, reports, runs and mail',
    allow,
    answer: databaseStats,
    handle: ({ api }) => databaseStatsOf(api),
  }),

  recentActivityRoute,
  logsRoute,

  route('POST /api/admin/cleanup-logs', {
    summary: 'Remove logs and files that are past their retention time',
    allow,
    answer: cleanup,
    handle: ({ api, cause }) => cleanUp(api, cause),
  }),

  route('GET /api/admin/performance-report', {
    summary: 'Read or download the slowest reports and the failure rates of the last 30 days',
    allow,
    query: z.object({ format: fileFormat.optional() }),
    answer: performanceReport,
    download: true,
    async handle({ api, ctx, query: { format } }) {
      const report = await performanceReportOf(api.models, isoNow(api.clock));
      if (!format) return report;
      const fileName = `performance-report-${report.generatedAt.slice(0, 10)}`;
      return exportAnswer(ctx, performanceRows(report), {
        format,
        fileName,
        sheetName: 'Performance',
      });
    },
  }),
];
