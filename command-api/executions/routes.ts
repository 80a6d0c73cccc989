import { mayCancel } from '../../contracts/access.ts';
import { conflict, forbidden, notFound } from '../../contracts/errors.ts';
import { executeRequest, execution, executionStatus } from '../../contracts/executions.ts';
import { instantInput, listOf } from '../../contracts/fields.ts';
import { authoriseReport, Denied } from '../../core/access/authorise.ts';
import { resourceOf } from '../../core/access/resources.ts';
import { cancelExecution, loadExecution, startExecution } from '../../core/executions/commands.ts';
import { maySeeExecution } from '../../core/executions/privacy.ts';
import { definitionAt } from '../../core/reports/versions.ts';
import { periodOf } from '../../core/runs/query-request.ts';
import type { Execution } from '../../domain/executions.ts';
import { between, matching, searching } from '../../projections/engine/conditions.ts';
import { pageOfExecutions } from '../../projections/visible-executions.ts';
import type { Api } from '../api.ts';
import { onReport, signedIn } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, oneOrMany, sortsBy } from '../http/lists.ts';
import { type Guard, route, type Route } from '../http/route.ts';
import { downloadAnswer, downloadQuery } from '../runs/download.ts';
import type { FinishedRun } from '../runs/hand-out.ts';
import { resultRoutes } from '../runs/routes.ts';
import { presentExecution } from './present.ts';

const onExecution: Guard<Execution> = {
  who: "Whoever may read the run's report. Of own rows, only whoever ran it, and admins",
  async check({ api, caller, id }) {
    const execution = await loadExecution(api, id);
    if (!execution) throw notFound('Execution');
    const of = { kind: 'instant_report', id: execution.reportId } as const;
    const report = await authoriseReport(api, caller, of, 'read', {
      what: 'Execution',
      evenDeleted: true,
    });
    if (!maySeeExecution(caller.account, execution, report))
      throw new Denied(notFound('Execution'), resourceOf(report));
    return execution;
  },
};

const onOwnExecution: Guard<Execution> = {
  who: 'Whoever started the run, and admins',
  async check(asking) {
    const execution = await onExecution.check(asking);
    if (!mayCancel(asking.caller.account, execution.startedById))
      throw forbidden('Only whoever started a run, or an administrator, can cancel it.');
    return execution;
  },
};

async function runOf(api: Api, execution: Execution): Promise<FinishedRun> {
  const { id, reportId, reportName, result, status, startTime } = execution;
  if (!result) throw conflict('no_result', `This run has no result: it is ${status}.`);
  const resource = { resourceId: reportId, resourceName: reportName };
  const definition = await definitionAt(api, 'instant_report', execution);
  return {
    about: { resourceType: 'instant_report', ...resource, source: 'execution', sourceId: id },
    definition,
    period: periodOf(execution, startTime, definition.timeZone),
    parameters: execution.parameters,
    result,
    usualName: `report_${id}`,
  };
}

export const executionRoutes: Route[] = [
  route('POST /api/reports/instant/:id/execute', {
    summary: 'Run an instant report',
    allow: onReport('instant_report', 'execute'),
    body: executeRequest,
    status: 202,
    answer: execution,
    handle: async ({ api, caller, subject, body, cause }) =>
      presentExecution(api, caller, await startExecution(api, caller, subject, body, cause)),
  }),

  route('GET /api/reports/executions', {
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
      sorts: sortsBy('startTime', 'endTime', 'status', 'reportName', 'rowCount'),
      newestFirst: true,
    }),
    answer: listOf('executions', execution),
    async handle(request) {
      const { api, caller, query } = request;
      const { q, from, to, ...fields } = query.filter;
      const where = [...matching(fields), ...between('startTime', from, to), ...searching(q)];
      const found = await pageOfExecutions(api, caller, { where, ...query.page });
      const items = await Promise.all(
        found.items.map((each) => presentExecution(api, caller, each)),
      );
      return listAnswer(request, 'executions', { items, total: found.total });
    },
  }),

  route('GET /api/reports/executions/:id', {
    summary: 'Read an execution',
    allow: onExecution,
    answer: execution,
    handle: ({ api, caller, subject }) => presentExecution(api, caller, subject),
  }),

  route('POST /api/reports/executions/:id/cancel', {
    summary: 'Cancel an execution',
    allow: onOwnExecution,
    status: 202,
    answer: execution,
    handle: async ({ api, caller, subject, cause }) =>
      presentExecution(api, caller, await cancelExecution(api, subject, cause)),
  }),

  route('GET /api/reports/executions/:id/download', {
    summary: "Download an execution's result",
    allow: onExecution,
    query: downloadQuery,
    download: true,
    handle: async (request) => downloadAnswer(request, await runOf(request.api, request.subject)),
  }),

  ...resultRoutes({
    path: '/api/reports/executions/:id',
    noun: 'an execution',
    allow: onExecution,
    runOf,
  }),
];
