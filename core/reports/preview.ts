import { DateTime } from 'luxon';
import type { z } from 'zod';
import { checkGuardedFields, may } from '../../contracts/access.ts';
import { forbidden, Refusal } from '../../contracts/errors.ts';
import { MAX_PAGE_BYTES, PREVIEW_ROWS } from '../../contracts/limits.ts';
import {
  type Parameter,
  type ParameterValues,
  resolveParameters,
} from '../../contracts/parameters.ts';
import { DEFAULT_DATA_SOURCE, type Preview, type previewRequest } from '../../contracts/reports.ts';
import type { Period } from '../../contracts/schedule.ts';
import { difference } from '../../domain/decider.ts';
import type { Report } from '../../domain/reports.ts';
import { QueryError } from '../../warehouse/errors.ts';
import { authoriseReport } from '../access/authorise.ts';
import { loadReport } from '../access/resources.ts';
import { recordActivity } from '../activity.ts';
import type { Caller } from '../auth/sessions.ts';
import type { Clock } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { rowPageOf } from '../runs/pages.ts';
import { queryRequest, type ReportQuery } from '../runs/run-report.ts';
import { checkQuerySize } from './commands.ts';

export interface PreviewRequest extends z.infer<typeof previewRequest> {
  /** Aborts when the client has left. */
  signal: AbortSignal;
  /** Gives the caller as they are now, or refuses if their sign-in has ended. */
  authoriseAgain(): Promise<Caller>;
}

export function notAnEditor(): Refusal {
  return forbidden(
    'Only an administrator, or someone who may edit the report, can preview a query.',
  );
}

/** Checks that the caller may run this SQL, and gives the report that it is for, if any. */
async function authorise(
  core: Core,
  caller: Caller,
  { reportId: id, dataSourceId }: PreviewRequest,
): Promise<Report | null> {
  if (id === undefined) {
    if (!may(caller.account, 'createReports')) throw notAnEditor();
    return null;
  }
  const kind = (await loadReport(core, 'auto_mail', id)) ? 'auto_mail' : 'instant_report';
  const report = await authoriseReport(core, caller, { kind, id }, 'edit');
  checkGuardedFields(caller.account, difference(report.definition, { dataSourceId })?.after ?? {});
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

function queryFailed({ message, position }: QueryError): Refusal {
  return new Refusal(400, 'query_failed', message, {
    errors: { query: message },
    details: { position },
  });
}

function queryOf(core: Core, request: PreviewRequest, report: Report | null): ReportQuery {
  const saved = report?.definition;
  const { query, startDate, endDate, signal } = request;
  const timeZone = request.timeZone ?? saved?.timeZone ?? core.config.timeZone;
  const dataSourceId = request.dataSourceId ?? saved?.dataSourceId ?? DEFAULT_DATA_SOURCE;
  const parameters = request.declared ?? inferred(saved?.parameters ?? [], request.parameters);
  return {
    definition: { query, dataSourceId, timeZone, parameters },
    period: startDate && endDate ? { startDate, endDate } : lastThirtyDays(core.clock, timeZone),
    parameters: resolveParameters(parameters, request.parameters),
    signal,
  };
}

async function firstRows(core: Core, query: ReportQuery): Promise<Preview> {
  const warehouse = await core.warehouses.open(query.definition.dataSourceId);
  const request = queryRequest(core, query);
  const limits =
    request.limits.maxResultBytes > MAX_PAGE_BYTES
      ? { ...request.limits, maxResultBytes: MAX_PAGE_BYTES, resultLimitOrigin: 'for a preview' }
      : request.limits;
  const stream = await warehouse.query({ ...request, limits, firstRows: PREVIEW_ROWS + 1 });
  const { columns, rows } = await rowPageOf(stream, { offset: 0, limit: PREVIEW_ROWS + 1 }, 0);
  const shown = rows.slice(0, PREVIEW_ROWS);
  return { columns, rows: shown, total: shown.length, truncated: rows.length > PREVIEW_ROWS };
}

/** Runs a query for its first rows, which are not stored. The audit trail records the SQL. */
export async function previewQuery(
  core: Core,
  caller: Caller,
  request: PreviewRequest,
  cause: Cause,
): Promise<Preview> {
  const report = await authorise(core, caller, request);
  checkQuerySize(core, request.query);
  const query = queryOf(core, request, report);

  const resource = report && {
    resourceType: report.kind,
    resourceId: report.id,
    resourceName: report.definition.name,
  };
  const { dataSourceId } = query.definition;
  const data = { query: request.query, dataSourceId, resource };
  const userId = caller.account.id;
  const release = core.querySlots.takePlace(userId);
  try {
    await recordActivity(core, { type: 'QueryPreviewed', data }, cause);
    return await core.querySlots.run({ userId, dataSourceId }, request.signal, async () => {
      // The query may have waited long for its turn.
      await authorise(core, await request.authoriseAgain(), request);
      return firstRows(core, query);
    });
  } catch (error) {
    throw error instanceof QueryError ? queryFailed(error) : error;
  } finally {
    release();
  }
}
