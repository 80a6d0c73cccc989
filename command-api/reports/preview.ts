import { finished } from 'node:stream';
import { DateTime } from 'luxon';
import type { z } from 'zod';
import { forbidden, Refusal } from '../../contracts/errors.ts';
import { MAX_PAGE_BYTES, PREVIEW_ROWS } from '../../contracts/limits.ts';
import {
  type Parameter,
  type ParameterValues,
  resolveParameters,
} from '../../contracts/parameters.ts';
import {
  DEFAULT_DATA_SOURCE,
  preview,
  type Preview,
  previewRequest,
} from '../../contracts/reports.ts';
import type { Period } from '../../contracts/schedule.ts';
import { recordActivity } from '../../core/activity.ts';
import type { Clock } from '../../core/clock/clock.ts';
import type { Report } from '../../core/reports.ts';
import { loadReport } from '../../core/resources.ts';
import { queryRequest, type ReportQuery } from '../../core/runs/run-report.ts';
import { QueryError } from '../../warehouse/errors.ts';
import { authoriseReport, isAdmin } from '../http/guards.ts';
import { rowPageOf } from '../http/results.ts';
import { type Guard, type Request, route } from '../http/route.ts';
import { checkQuerySize } from './commands.ts';

type PreviewRequest = Request<void, z.infer<typeof previewRequest>>;

const NOT_AN_EDITOR =
  'Only an administrator, or someone who may edit the report, can preview a query.';

/** Which report is meant is in the body, so `editedReport` finishes the check. */
const editors: Guard<void> = {
  who: 'Admins, and whoever may edit the report that the body names',
  check({ caller }) {
    if (!isAdmin(caller) && !caller.access.grants.get(caller.account.id)?.size)
      throw forbidden(NOT_AN_EDITOR);
  },
};

async function editedReport({ api, caller, body }: PreviewRequest): Promise<Report | null> {
  const { reportId: id, dataSourceId } = body;
  if (id === undefined) {
    if (!isAdmin(caller)) throw forbidden(NOT_AN_EDITOR);
    return null;
  }
  const kind = (await loadReport(api, 'auto_mail', id)) ? 'auto_mail' : 'instant_report';
  const report = await authoriseReport({ api, caller, id }, kind, 'edit');
  if (
    !isAdmin(caller) &&
    dataSourceId !== undefined &&
    dataSourceId !== report.definition.dataSourceId
  ) {
    throw forbidden('Only an administrator can change dataSourceId.');
  }
  return report;
}

function lastThirtyDays(clock: Clock, zone: string): Period {
  const today = DateTime.fromMillis(clock.now()).setZone(zone);
  return {
    startDate: today.minus({ days: 29 }).toFormat('yyyy-MM-dd'),
    endDate: today.toFormat('yyyy-MM-dd'),
  };
}

/** The report's parameters, and one for each further value, typed as the value is. */
function inferred(known: Parameter[], values: ParameterValues): Parameter[] {
  const further = Object.entries(values).filter(
    ([name]) => !known.some((each) => each.name === name),
  );
  return [
    ...known,
    ...further.map(([name, value]): Parameter => ({
      name,
      label: name,
      type: typeof value === 'number' ? 'number' : 'text',
    })),
  ];
}

function queryOf(
  { api, body }: PreviewRequest,
  report: Report | null,
  signal: AbortSignal,
): ReportQuery {
  const saved = report?.definition;
  const { query, startDate, endDate } = body;
  const timeZone = body.timeZone ?? saved?.timeZone ?? api.config.timeZone;
  const dataSourceId = body.dataSourceId ?? saved?.dataSourceId ?? DEFAULT_DATA_SOURCE;
  const parameters = body.declared ?? inferred(saved?.parameters ?? [], body.parameters);
  return {
    definition: { query, dataSourceId, timeZone, parameters },
    period: startDate && endDate ? { startDate, endDate } : lastThirtyDays(api.clock, timeZone),
    parameters: resolveParameters(parameters, body.parameters),
    signal,
  };
}

async function firstRows({ api }: PreviewRequest, query: ReportQuery): Promise<Preview> {
  const warehouse = await api.warehouses.open(query.definition.dataSourceId);
  const request = queryRequest(api, query);
  const limits =
    request.limits.maxResultBytes > MAX_PAGE_BYTES
      ? { ...request.limits, maxResultBytes: MAX_PAGE_BYTES, resultLimitOrigin: 'for a preview' }
      : request.limits;
  const stream = await warehouse.query({ ...request, limits, firstRows: PREVIEW_ROWS + 1 });
  const { columns, rows } = await rowPageOf(stream, { offset: 0, limit: PREVIEW_ROWS + 1 }, 0);
  const shown = rows.slice(0, PREVIEW_ROWS);
  return { columns, rows: shown, total: shown.length, truncated: rows.length > PREVIEW_ROWS };
}

function queryFailed({ message, position }: QueryError): Refusal {
  return new Refusal(400, 'query_failed', message, {
    errors: { query: message },
    details: { position },
  });
}

export const previewRoute = route({
  method: 'POST',
  path: '/api/reports/preview',
  summary: 'Preview a query',
  allow: editors,
  body: previewRequest,
  answer: preview,
  ignoresIdempotencyKey: true,
  async handle(request) {
    const { api, ctx, caller, body, cause } = request;
    const report = await editedReport(request);
    checkQuerySize(api, body.query);
    const left = new AbortController();
    finished(ctx.res, () => left.abort());
    const query = queryOf(request, report, left.signal);
    const resource = report && {
      resourceType: report.kind,
      resourceId: report.id,
      resourceName: report.definition.name,
    };
    const { dataSourceId } = query.definition;
    const data = { query: body.query, dataSourceId, resource };
    const userId = caller.account.id;
    const leave = api.querySlots.takePlace(userId);
    try {
      await recordActivity(api, { type: 'QueryPreviewed', data }, cause);
      return await api.querySlots.run({ userId, dataSourceId }, left.signal, async () => {
        // Its turn may have been long in coming.
        await editedReport({ ...request, caller: await request.authoriseAgain() });
        return firstRows(request, query);
      });
    } catch (error) {
      throw error instanceof QueryError ? queryFailed(error) : error;
    } finally {
      leave();
    }
  },
});
