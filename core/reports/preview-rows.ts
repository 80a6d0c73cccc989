// The rows behind the preview of a whole report. They are kept, so that a change of layout costs no query.
import { createHash } from 'node:crypto';
import { DOCUMENT_PREVIEW_ROWS } from '../../contracts/limits.ts';
import { allQueriesOf, queriesOf, type ReportDefinition } from '../../contracts/reports.ts';
import type { RowChunk, RowStream } from '../../contracts/rows.ts';
import type { Document, Part } from '../../documents/document.ts';
import type { Report } from '../../domain/reports.ts';
import { streamOf } from '../../sheets/row-file/held.ts';
import { afterLines, asBuffer } from '../../sheets/row-file/lines.ts';
import { QueryError } from '../../warehouse/errors.ts';
import type { Caller } from '../auth/sessions.ts';
import { checkChosen } from '../choices/check.ts';
import type { Core } from '../core.ts';
import type { Viewer } from '../executions/own-rows.ts';
import type { Cause } from '../journal/cause.ts';
import { type Asked, documentOf, partsFrom } from '../runs/document.ts';
import { queryFailed } from '../runs/query-request.ts';
import type { PreviewRows, RecentPreview } from '../runs/recent.ts';
import { inSection } from '../runs/run-report.ts';
import { firstRowsRequest, type Previewing, runRecorded } from './preview.ts';

async function firstRowsOf({ columns, chunks }: RowStream): Promise<PreviewRows> {
  const kept: RowChunk[] = [];
  let passed = 0;
  for await (const chunk of chunks) {
    const rows = Math.min(chunk.rows, DOCUMENT_PREVIEW_ROWS - passed);
    const bytes = asBuffer(chunk.bytes);
    if (rows > 0)
      kept.push({ bytes: Buffer.from(bytes.subarray(0, afterLines(bytes, rows))), rows });
    passed += chunk.rows;
  }
  return { columns, chunks: kept, isCut: passed > DOCUMENT_PREVIEW_ROWS };
}

async function queryRows(core: Core, asked: Asked, signal: AbortSignal): Promise<RecentPreview> {
  const { definition } = asked;
  const parameters = await checkChosen(core, { ...asked, signal });
  const warehouse = await core.warehouses.open(definition.dataSourceId);
  const request = firstRowsRequest(core, { ...asked, parameters, signal }, DOCUMENT_PREVIEW_ROWS);
  const sections: PreviewRows[] = [];
  try {
    for await (const stream of warehouse.queries({ ...request, sqls: queriesOf(definition) }))
      sections.push(await firstRowsOf(stream));
    return { sections, parameters };
  } catch (error) {
    const named = inSection(error, definition, sections.length);
    throw named instanceof QueryError ? queryFailed(named, sections.length) : error;
  }
}

/** Rows are kept for the one person who ran the queries, and only for exactly those queries. */
function keyOf({ account }: Caller, { runKey, as, asked: whole }: PreviewOf): string {
  const { definition, ...asked } = whole;
  const { dataSourceId, timeZone, parameters } = definition;
  const types = parameters.map(({ type }) => type);
  // Two people may have the same values, and a look at each one's rows goes on record.
  const people = [account.id, as?.asUserId];
  const facts = [people, runKey, dataSourceId, timeZone, allQueriesOf(definition), types, asked];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex');
}

function sizeOf(sections: PreviewRows[]): number {
  const chunks = sections.flatMap((section) => section.chunks);
  const names = JSON.stringify(sections.map(({ columns }) => columns));
  return chunks.reduce((sum, { bytes }) => sum + bytes.length, 64 * 1024 + names.length);
}

function partsOf(core: Core, definition: ReportDefinition, sections: PreviewRows[]): Part[] {
  const rows = sections.map((held) => ({
    rowCount: held.chunks.reduce((sum, chunk) => sum + chunk.rows, 0),
    isCut: held.isCut,
    open: async () => streamOf(held),
  }));
  return partsFrom(core, definition, rows);
}

export interface PreviewOf extends Previewing, Pick<Viewer, 'as'> {
  asked: Asked;
  /** The saved report that is being edited, if there is one. */
  report: Report | null;
  runKey: string;
}

/** The queries run once for each `runKey`, and the audit trail records them when they do. */
export async function previewedDocument(
  core: Core,
  caller: Caller,
  preview: PreviewOf,
  cause: Cause,
): Promise<Document> {
  const { asked } = preview;
  const { definition } = asked;
  const key = keyOf(caller, preview);
  const run = {
    ...preview,
    queries: allQueriesOf(definition),
    dataSourceId: definition.dataSourceId,
  };
  let rows = core.recentPreviews.get(key);
  if (!rows) {
    rows = await runRecorded(core, caller, run, cause, () => queryRows(core, asked, run.signal));
    core.recentPreviews.set(key, rows, { size: sizeOf(rows.sections) });
  }
  const { parameters, sections } = rows;
  return documentOf(core, { ...asked, parameters }, partsOf(core, definition, sections));
}
