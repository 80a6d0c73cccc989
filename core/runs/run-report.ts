import { messageWithCause, Refusal, Unavailable } from '../../contracts/errors.ts';
import type { StoredResult, StoredRows } from '../../contracts/executions.ts';
import { hasNoLayout, sectionName } from '../../contracts/layout.ts';
import { queriesOf, type ReportDefinition } from '../../contracts/reports.ts';
import type { RowStream } from '../../contracts/rows.ts';
import { sheetWarningsOf, warningsOf } from '../../documents/warnings.ts';
import type { FailureCause } from '../../domain/executions.ts';
import { writeRowFile } from '../../sheets/row-file/write.ts';
import { QueryError } from '../../warehouse/errors.ts';
import { shortenMessage } from '../../warehouse/shorten.ts';
import { checkChosen } from '../choices/check.ts';
import { storeLabels } from '../choices/labels.ts';
import type { Core } from '../core.ts';
import { type Asked, partsOf, unbrandedDocument } from './document.ts';
import { queryRequest } from './query-request.ts';

const WIDE_ROW_BYTES = 1024 * 1024;

export interface Run extends Asked {
  signal: AbortSignal;
  /** Of the first section's rows. Those of the others have a number after it. */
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

/** An error of one of several queries, which says whose it is. */
export function inSection(error: unknown, definition: ReportDefinition, index: number): unknown {
  if (!(error instanceof QueryError) || definition.sections.length === 1) return error;
  const message = `${sectionName(definition, index)}: ${error.message}`;
  return new QueryError(error.kind, message, error.position);
}

/** `warnings` are those of a workbook of all its columns. */
type Written = StoredRows & { warnings: string[] };

async function writeRows(
  core: Core,
  run: Run,
  stream: RowStream,
  before: Written[],
): Promise<Written> {
  const fileId = before.length === 0 ? run.fileId : `${run.fileId}.${before.length}`;
  const earlierRows = before.reduce((sum, { rowCount }) => sum + rowCount, 0);
  const file = writeRowFile(stream);
  let widest = 0;
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const bytes of file.bytes) {
      run.onRows?.(earlierRows + file.summary().rowCount);
      widest = Math.max(widest, bytes.length);
      yield bytes;
    }
  }
  const { size, sha256 } = await core.files.write(fileId, counted());
  const { sections } = run.definition;
  const isNamed = sections.length > 1 || sections[0]?.title;
  return {
    fileId,
    sha256,
    bytes: size,
    ...file.summary(),
    ...(widest > WIDE_ROW_BYTES && { wideRowBytes: widest }),
    ...(isNamed && { title: sectionName(run.definition, before.length) }),
  };
}

/** Streams each section's rows into a row file, and adds that to `written`. */
async function writeSections(core: Core, run: Run, written: Written[]): Promise<void> {
  const { definition } = run;
  const warehouse = await core.warehouses.open(definition.dataSourceId);
  // Frees the connection even if the file store fails before it reads a row.
  const ended = new AbortController();
  const request = queryRequest(core, {
    ...run,
    signal: AbortSignal.any([run.signal, ended.signal]),
  });
  const sqls = queriesOf(definition);
  try {
    for await (const stream of warehouse.queries({ ...request, sqls }))
      written.push(await writeRows(core, run, stream, written));
  } catch (error) {
    throw inSection(error, definition, written.length);
  } finally {
    ended.abort();
  }
}

async function resultOf(core: Core, run: Run, written: Written[]): Promise<StoredResult> {
  const [first, ...further] = written.map(({ warnings: _warnings, ...file }) => file);
  if (!first) throw new Error('A report has no section');
  const result = { ...first, warnings: [], ...(further.length > 0 && { further }) };
  const document = unbrandedDocument(core, run, partsOf(core, run.definition, result));
  const warnings = await warningsOf(document, run.definition.fileName, (part, index) => {
    const found = written[index]?.warnings ?? [];
    // A layout may hide the column that they are about, and a pivot has other values.
    const isSame = hasNoLayout(part.section) || (found.length === 0 && !part.section.pivot);
    return isSame ? found : sheetWarningsOf(part);
  });
  return { ...result, warnings };
}

/** Runs a report's queries once, on one snapshot of the database, and stores their rows. */
export async function runReport(core: Core, run: Run): Promise<StoredResult> {
  const origin = { userId: run.userId, dataSourceId: run.definition.dataSourceId };
  const written: Written[] = [];
  try {
    const checked = await core.querySlots.run(origin, run.signal, async () => {
      const ready = { ...run, parameters: await checkChosen(core, run) };
      await writeSections(core, ready, written);
      return ready;
    });
    const result = await resultOf(core, checked, written);
    return { ...result, ...(await storeLabels(core, `${run.fileId}.labels`, checked.parameters)) };
  } catch (error) {
    // Cleanup removes what a store that is away keeps now.
    await Promise.allSettled(written.map(({ fileId }) => core.files.delete(fileId)));
    throw error;
  }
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
