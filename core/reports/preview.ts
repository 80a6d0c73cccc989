import { DateTime } from 'luxon';
import type { z } from 'zod';
import { checkGuardedFields } from '../../contracts/access.ts';
import { checkRange } from '../../contracts/date-range.ts';
import { forbidden, invalid, type Refusal } from '../../contracts/errors.ts';
import { DEFAULT_RANGE_DAYS, MAX_PAGE_BYTES, PREVIEW_ROWS } from '../../contracts/limits.ts';
import { type ResolvedParameters, resolveParameters } from '../../contracts/parameter-values.ts';
import {
  choicesQueriesOf,
  type Parameter,
  type ParameterValues,
} from '../../contracts/parameters.ts';
import type { Preview, previewRequest } from '../../contracts/previews.ts';
import { DEFAULT_DATA_SOURCE, reportMessages } from '../../contracts/reports.ts';
import type { Period } from '../../contracts/schedule.ts';
import { difference } from '../../domain/decider.ts';
import type { Report } from '../../domain/reports.ts';
import { QueryError } from '../../warehouse/errors.ts';
import type { QuerySettings } from '../../warehouse/port.ts';
import { authoriseReport } from '../access/authorise.ts';
import { mayCreateReports, mayWriteOn } from '../access/authors.ts';
import { loadReport } from '../access/resources.ts';
import { recordActivity } from '../activity.ts';
import type { Caller } from '../auth/sessions.ts';
import { checkChosen } from '../choices/check.ts';
import type { Clock } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { checkMaySeeAs, ownValuesOf, type Viewer, viewerOf } from '../executions/own-rows.ts';
import type { Cause } from '../journal/cause.ts';
import { rowPageOf } from '../runs/pages.ts';
import { queryFailed, queryRequest, type ReportQuery } from '../runs/query-request.ts';
import { checkQuerySize } from './checks.ts';

export interface Previewing {
  /** Aborts when the client has left. */
  signal: AbortSignal;
  /** Gives the caller as they are now, or refuses if their sign-in has ended. */
  authoriseAgain(): Promise<Caller>;
}

type PreviewRequest = z.infer<typeof previewRequest> & Previewing;

export function notAnEditor(): Refusal {
  return forbidden(
    'Only an administrator, or someone who may edit the report, can preview a query.',
  );
}

/** Checks that the caller may run this SQL, and gives the report that it is for, if any. */
export async function authorise(
  core: Core,
  caller: Caller,
  {
    reportId: id,
    dataSourceId,
    asUserId,
  }: Partial<Pick<PreviewRequest, 'reportId' | 'dataSourceId' | 'asUserId'>>,
): Promise<Report | null> {
  checkMaySeeAs(caller, asUserId);
  if (id === undefined) {
    if (!mayCreateReports(caller)) throw notAnEditor();
    if (!mayWriteOn(caller, dataSourceId ?? DEFAULT_DATA_SOURCE))
      throw forbidden(reportMessages.notTheirSource);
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
      type: [value].flat().every((each) => typeof each === 'number') ? 'number' : 'text',
      multiple: Array.isArray(value),
    })),
  ];
}

/** A draft's values. What its editor lacks for own rows is a fault of the form: whom to preview as. */
export function previewValues(
  caller: Caller,
  request: Pick<PreviewRequest, 'parameters' | 'asUserId'>,
  declared: Parameter[],
  report: Report | null,
): { parameters: ResolvedParameters; as: Viewer['as'] } {
  checkGuardedFields(caller.account, { parameters: declared });
  const viewer = viewerOf(caller, request.asUserId);
  const parameters = resolveParameters(declared, request.parameters, () => {
    const { limits, problem } = ownValuesOf(viewer, declared, report);
    if (problem) throw invalid({ asUserId: problem });
    return limits;
  });
  return { parameters, as: viewer.as };
}

function queryOf(
  core: Core,
  caller: Caller,
  request: PreviewRequest,
  report: Report | null,
): ReportQuery & Pick<Viewer, 'as'> {
  const saved = report?.definition;
  const { startDate, endDate, signal } = request;
  const maxRangeDays = request.maxRangeDays ?? saved?.maxRangeDays ?? DEFAULT_RANGE_DAYS;
  checkRange(request, { maxRangeDays });
  const timeZone = request.timeZone ?? saved?.timeZone ?? core.config.timeZone;
  const dataSourceId = request.dataSourceId ?? saved?.dataSourceId ?? DEFAULT_DATA_SOURCE;
  const parameters = request.declared ?? inferred(saved?.parameters ?? [], request.parameters);
  return {
    definition: { dataSourceId, timeZone, parameters },
    period: startDate && endDate ? { startDate, endDate } : lastThirtyDays(core.clock, timeZone),
    ...previewValues(caller, request, parameters, report),
    signal,
  };
}

/** One row more than is shown, to learn whether there are further ones. */
export function firstRowsRequest(core: Core, query: ReportQuery, shown: number): QuerySettings {
  const request = queryRequest(core, query);
  const limits =
    request.limits.maxResultBytes > MAX_PAGE_BYTES
      ? { ...request.limits, maxResultBytes: MAX_PAGE_BYTES, resultLimitOrigin: 'for a preview' }
      : request.limits;
  return { ...request, limits, firstRows: shown + 1 };
}

async function firstRows(core: Core, query: ReportQuery, sql: string): Promise<Preview> {
  const warehouse = await core.warehouses.open(query.definition.dataSourceId);
  const checked = { ...query, parameters: await checkChosen(core, query) };
  const stream = await warehouse.query({ ...firstRowsRequest(core, checked, PREVIEW_ROWS), sql });
  const { columns, rows } = await rowPageOf(stream, { offset: 0, limit: PREVIEW_ROWS + 1 }, 0);
  const shown = rows.slice(0, PREVIEW_ROWS);
  return { columns, rows: shown, total: shown.length, truncated: rows.length > PREVIEW_ROWS };
}

interface PreviewRun extends Previewing, Pick<Viewer, 'as'> {
  report: Report | null;
  queries: string[];
  dataSourceId: string;
}

/** Records the SQL in the audit trail, and runs `work` when it is the caller's turn. */
export async function runRecorded<T>(
  core: Core,
  { account: { id: userId } }: Caller,
  { report, queries, dataSourceId, as, signal, authoriseAgain }: PreviewRun,
  cause: Cause,
  work: () => Promise<T>,
): Promise<T> {
  const resource = report && {
    resourceType: report.kind,
    resourceId: report.id,
    resourceName: report.definition.name,
  };
  const release = core.querySlots.takePlace(userId);
  try {
    // One entry for a run, however many sections it has.
    const data = { query: queries.join('\n;\n'), dataSourceId, resource, ...as };
    await recordActivity(core, { type: 'QueryPreviewed', data }, cause);
    return await core.querySlots.run({ userId, dataSourceId }, signal, async () => {
      // The query may have waited long for its turn.
      const target = { reportId: report?.id, dataSourceId, asUserId: as?.asUserId };
      await authorise(core, await authoriseAgain(), target);
      return work();
    });
  } catch (error) {
    throw error instanceof QueryError ? queryFailed(error) : error;
  } finally {
    release();
  }
}

/** Runs a query for its first rows, which are not stored. */
export async function previewQuery(
  core: Core,
  caller: Caller,
  request: PreviewRequest,
  cause: Cause,
): Promise<Preview> {
  const report = await authorise(core, caller, request);
  const query = queryOf(core, caller, request, report);
  const queries = [request.query, ...choicesQueriesOf(query.definition.parameters)];
  checkQuerySize(core, queries);
  const { dataSourceId } = query.definition;
  const run = { ...request, report, queries, dataSourceId, as: query.as };
  return runRecorded(core, caller, run, cause, () => firstRows(core, query, request.query));
}
