import { z } from 'zod';
import {
  cleanup,
  databaseStats,
  performanceReport,
  systemHealth,
} from '../../contracts/administration.ts';
import { fileFormat } from '../../contracts/auto-mail.ts';
import { cleanUp } from '../../core/administration/cleanup.ts';
import { isoNow } from '../../core/clock/clock.ts';
import { checkNow } from '../../projections/administration/health/check.ts';
import { performanceReportOf } from '../../projections/administration/performance.ts';
import { databaseStatsOf } from '../../projections/administration/statistics.ts';
import { exportAnswer } from '../http/results.ts';
import { route, type Route } from '../http/route.ts';
import { recentActivityRoute } from './activity.ts';
import { allow } from './guard.ts';
import { logsRoute } from './logs.ts';
import { performanceRows } from './performance-rows.ts';

export const administrationRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/admin/system-health',
    summary: 'Probe every service now',
    allow,
    answer: systemHealth,
    handle: async ({ api }) => (await checkNow(api)).health,
  }),

  route({
    method: 'GET',
    path: '/api/admin/database-stats',
    summary: 'Count users, reports, runs and mail',
    allow,
    answer: databaseStats,
    handle: ({ api }) => databaseStatsOf(api),
  }),

  recentActivityRoute,
  logsRoute,

  route({
    method: 'POST',
    path: '/api/admin/cleanup-logs',
    summary: 'Remove logs and files that are past their retention time',
    allow,
    answer: cleanup,
    handle: ({ api, cause }) => cleanUp(api, cause),
  }),

  route({
    method: 'GET',
    path: '/api/admin/performance-report',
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
