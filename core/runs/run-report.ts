import { dayAfter } from '../../contracts/date-range.ts';
import { messageWithCause, Refusal, Unavailable } from '../../contracts/errors.ts';
import type { ResolvedParameters, StoredResult } from '../../contracts/executions.ts';
import type { ReportDefinition } from '../../contracts/reports.ts';
import type { Period } from '../../contracts/schedule.ts';
import type { FailureCause } from '../../domain/executions.ts';
import { writeRowFile } from '../../sheets/row-file/write.ts';
import { QueryError } from '../../warehouse/errors.ts';
import type { QueryRequest, QueryValue } from '../../warehouse/port.ts';
import { shortenMessage } from '../../warehouse/shorten.ts';
import type { Core } from '../core.ts';

const WIDE_ROW_BYTES = 1024 * 1024;

export interface ReportQuery {
  definition: Pick<ReportDefinition, 'query' | 'dataSourceId' | 'timeZone' | 'parameters'>;
  period: Period;
  parameters: ResolvedParameters;
  signal: AbortSignal;
}

export interface Run extends ReportQuery {
  fileId: string;
  /** Who asked for it. Left out for what a schedule calls for. */
  userId?: string;
  onRows?(rowsSoFar: number): void;
}

export interface Failure {
  cause: FailureCause;
  /** It can quote data, so it belongs in a file and never in an event. */
  detail: string;
  /** The database refused the query for a reason that may pass, such as a deadlock. */
  isTransient?: boolean;
}

export function queryRequest({ config }: Pick<Core, 'config'>, query: ReportQuery): QueryRequest {
  const { definition, period, parameters, signal } = query;
  const values: Record<string, QueryValue> = {
    start_date: { type: 'date', value: period.startDate },
    end_date: { type: 'date', value: period.endDate },
    end_date_exclusive: { type: 'date', value: dayAfter(period.endDate) },
  };
  for (const { name, value } of parameters) {
    const type = definition.parameters.find((declared) => declared.name === name)?.type;
    values[name] = { type: type === 'number' || type === 'date' ? type : 'text', value };
  }
  return {
    sql: definition.query,
    values,
    timeZone: definition.timeZone,
    limits: config.limits,
    signal,
  };
}

/** Runs a report's query once, and streams its rows into a row file. */
export function runReport(core: Core, run: Run): Promise<StoredResult> {
  const { dataSourceId } = run.definition;
  return core.querySlots.run({ userId: run.userId, dataSourceId }, run.signal, async () => {
    const warehouse = await core.warehouses.open(dataSourceId);
    // Frees the connection even if the file store fails before it reads a row.
    const ended = new AbortController();
    const signal = AbortSignal.any([run.signal, ended.signal]);
    try {
      const file = writeRowFile(await warehouse.query(queryRequest(core, { ...run, signal })));
      let widest = 0;
      const counted = async function* (): AsyncGenerator<Uint8Array> {
        for await (const bytes of file.bytes) {
          run.onRows?.(file.summary().rowCount);
          widest = Math.max(widest, bytes.length);
          yield bytes;
        }
      };
      const { size, sha256 } = await core.files.write(run.fileId, counted());
      const wide = widest > WIDE_ROW_BYTES && { wideRowBytes: widest };
      return { fileId: run.fileId, sha256, bytes: size, ...file.summary(), ...wide };
    } finally {
      ended.abort();
    }
  });
}

export function failureOf(error: unknown): Failure {
  const detail = shortenMessage(messageWithCause(error));
  if (error instanceof Unavailable) return { cause: 'unreachable', detail };
  if (error instanceof Refusal) return { cause: error.status === 507 ? 'limit' : 'query', detail };
  if (!(error instanceof QueryError)) return { cause: 'fault', detail };
  if (error.kind === 'cancelled') return { cause: 'interrupted', detail: INTERRUPTED };
  if (error.kind === 'transient') return { cause: 'query', detail, isTransient: true };
  return { cause: error.kind === 'sql' ? 'query' : 'limit', detail };
}

export const INTERRUPTED = 'The server stopped while the query was running. Run the report again.';
