import { z } from 'zod';
import { conflict } from '../../contracts/errors.ts';
import {
  executeRequest,
  execution,
  executionStatus,
  type StoredResult,
} from '../../contracts/executions.ts';
import { instantInput, listOf } from '../../contracts/fields.ts';
import { resolveParameters } from '../../contracts/parameters.ts';
import { reportMessages, rowPage } from '../../contracts/reports.ts';
import { recordActivity } from '../../core/activity.ts';
import { type Execution, executionDecider, executionStream } from '../../core/executions.ts';
import { writtenBefore } from '../../core/journal/cause.ts';
import { grantedIds } from '../../core/resources.ts';
import { carryOut } from '../../core/runs/execute.ts';
import { fileExpired, openResult } from '../../core/runs/results.ts';
import { among, between, matching, searching } from '../../projections/engine/conditions.ts';
import { executions } from '../../projections/executions.ts';
import { onReport, signedIn } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, oneOrMany, range } from '../http/lists.ts';
import { exportAnswer, formatQuery, rowPageOf } from '../http/results.ts';
import { type Request, route, type Route } from '../http/route.ts';
import { onExecution, onOwnExecution } from './guards.ts';
import { presentExecution } from './present.ts';

/** Puts on record that the caller is given an execution's rows, and gives their file. */
async function handOut(
  { api, subject, cause }: Request<Execution>,
  format: 'csv' | 'xlsx' | 'rows',
): Promise<StoredResult> {
  const { id: sourceId, reportId: resourceId, reportName: resourceName, result, status } = subject;
  if (!result) throw conflict('no_result', `This run has no result: it is ${status}.`);
  if (!(await api.files.stat(result.fileId))) throw fileExpired();
  const data = {
    resourceType: 'instant_report',
    resourceId,
    resourceName,
    source: 'execution',
    sourceId,
    format,
  } as const;
  await recordActivity(api, { type: 'FileDownloaded', data }, cause);
  return result;
}

export const executionRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/api/reports/instant/:id/execute',
    summary: 'Run an instant report',
    allow: onReport('instant_report', 'execute'),
    body: executeRequest,
    status: 202,
    answer: execution,
    async handle({ api, caller, subject: report, body, cause }) {
      const { id: reportId, version: reportVersion, definition } = report;
      const stream = executionStream(cause.commandId);
      // A repeat gets its execution even if the report has been changed or paused since.
      const isRepeat =
        cause.digest !== undefined &&
        writtenBefore(await api.journal.read(stream), cause).length > 0;
      if (!report.isActive && !isRepeat) throw conflict('inactive', reportMessages.inactive);
      const parameters = isRepeat ? [] : resolveParameters(definition.parameters, body.parameters);
      const run = {
        ...body,
        executionId: cause.commandId,
        reportId,
        reportName: definition.name,
        reportVersion,
        parameters,
      };
      const { state, repeated } = await api.journal.execute(
        stream,
        executionDecider,
        { type: 'Start', run },
        cause,
      );
      if (!state) throw new Error('Starting an execution left none');
      if (!repeated) api.tasks.run('Running a report', () => carryOut(api, state, definition));
      return presentExecution(api, caller, state);
    },
  }),

  route({
    method: 'GET',
    path: '/api/reports/executions',
    summary: 'List executions',
    allow: signedIn,
    query: listQuery({
      filter: {
        reportId: oneOrMany(filterText),
        status: oneOrMany(executionStatus),
        startedBy: filterText,
        from: instantInput,
        to: instantInput,
      },
      sorts: {
        startTime: 'startTime',
        endTime: 'endTime',
        status: 'status',
        reportName: 'reportName',
        rowCount: 'rowCount',
      },
      newestFirst: true,
    }),
    answer: listOf('executions', execution),
    async handle(request) {
      const { api, caller, query } = request;
      const { q, from, to, ...fields } = query.filter;
      const visible = among('reportId', grantedIds(caller, 'instant_report'));
      const where = [
        ...matching(fields),
        ...visible,
        ...between('startTime', from, to),
        ...searching(q),
      ];
      const found = await api.models.page(executions, { where, ...query.page });
      const items = await Promise.all(
        found.items.map((each) => presentExecution(api, caller, each)),
      );
      return listAnswer(request, 'executions', { items, total: found.total });
    },
  }),

  route({
    method: 'GET',
    path: '/api/reports/executions/:id',
    summary: 'Read an execution',
    allow: onExecution,
    answer: execution,
    handle: ({ api, caller, subject }) => presentExecution(api, caller, subject),
  }),

  route({
    method: 'POST',
    path: '/api/reports/executions/:id/cancel',
    summary: 'Cancel an execution',
    allow: onOwnExecution,
    status: 202,
    answer: execution,
    async handle({ api, caller, id, subject, cause }) {
      const { state } = await api.journal.execute(
        executionStream(id),
        executionDecider,
        { type: 'Cancel' },
        cause,
      );
      return presentExecution(api, caller, state ?? subject);
    },
  }),

  route({
    method: 'GET',
    path: '/api/reports/executions/:id/rows',
    summary: "Read an execution's rows",
    allow: onExecution,
    query: z.object({ range }),
    answer: rowPage,
    async handle(request) {
      const result = await handOut(request, 'rows');
      return rowPageOf(await openResult(request.api, result), request.query.range, result.rowCount);
    },
  }),

  route({
    method: 'GET',
    path: '/api/reports/executions/:id/download',
    summary: "Download an execution's result",
    allow: onExecution,
    query: formatQuery,
    download: true,
    async handle(request) {
      const {
        api,
        ctx,
        id,
        subject,
        query: { format },
      } = request;
      const rows = await openResult(api, await handOut(request, format));
      return exportAnswer(ctx, rows, {
        format,
        fileName: `report_${id}`,
        sheetName: subject.reportName,
      });
    },
  }),
];
