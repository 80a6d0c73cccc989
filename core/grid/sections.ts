// Answers a sort and a filter on one section of a stored result.
import { createHash } from 'node:crypto';
import { Refusal } from '../../contracts/errors.ts';
import type { StoredRows } from '../../contracts/executions.ts';
import type { GridQuery } from '../../contracts/grid.ts';
import { MAX_PIVOT_BYTES } from '../../contracts/limits.ts';
import type { ResultPage } from '../../contracts/reports.ts';
import { columnKeys } from '../../documents/column-keys.ts';
import { openVisible } from '../../documents/columns.ts';
import type { Part } from '../../documents/document.ts';
import { arrangeInMemory } from '../../documents/grid/arrange.ts';
import { rowsFrom } from '../../documents/grid/blocks.ts';
import {
  type Arranged,
  arrangedPart,
  arrangedRows,
  type Arranger,
} from '../../documents/grid/parts.ts';
import { columnTotalsOf } from '../../documents/table.ts';
import type { PageRange } from '../../sheets/row-file/page.ts';
import type { Core } from '../core.ts';
import { rowPageOf } from '../runs/pages.ts';
import type { Reader } from './arrangements.ts';

/** A section's rows, and who reads them. */
export interface Reading extends Reader {
  part: Part;
  file: StoredRows;
  /** Set if `part` has only this recipient's rows of the file. */
  owner?: string;
}

type Grid = Pick<Core, 'arrangements'>;

/** Up to both of these, rows are arranged anew for each request, on its own thread. */
const FEW_BYTES = 256 * 1024;
const FEW_CELLS = 10_000;
/** Up to this size, any page of the rows as they are is found quickly without an index. */
const UNINDEXED_BYTES = 1024 * 1024;
const PIVOT_CELL_BYTES = 32;

export function arrangerFor({ arrangements }: Grid, reading: Reading): Arranger {
  const { file, owner } = reading;
  return async (plan, { isPivot, rowCount, open }) => {
    const cells = rowCount * plan.columns.length;
    const bytes = isPivot
      ? Math.min(file.bytes, MAX_PIVOT_BYTES) + cells * PIVOT_CELL_BYTES
      : file.bytes;
    if (bytes <= FEW_BYTES && cells <= FEW_CELLS) return arrangeInMemory(await open(), plan);
    const identity = JSON.stringify([file.fileId, owner, isPivot, plan]);
    const key = createHash('sha256').update(identity).digest('hex');
    return arrangements.take({ key, plan, bytes, open }, reading);
  };
}

/**
 * Does `work` for a sort or a filter. Without either, it only gives a large result an index, which
 * is no reason to refuse a page or to let the first one wait for others.
 */
async function ifWorthwhile<T>(
  { arrangements }: Grid,
  { file, userId }: Reading,
  { sort, filter, range }: GridQuery & { range: PageRange },
  work: () => Promise<T>,
): Promise<T | null> {
  if (sort ?? filter) return work();
  if (file.bytes <= UNINDEXED_BYTES || file.wideRowBytes) return null;
  if (range.offset === 0 && !arrangements.hasFreeThread(userId)) return null;
  return work().catch((error: unknown) => {
    const lacksRoom = error instanceof Refusal && [413, 429, 507].includes(error.status);
    if (lacksRoom) return null;
    throw error;
  });
}

/** The part that a page of the section is made of. */
export async function sectionToPage(
  core: Grid,
  reading: Reading,
  query: GridQuery & { range: PageRange },
): Promise<Part> {
  const { part } = reading;
  if (part.section.show !== 'table' && !(query.sort ?? query.filter)) return part;
  const work = (): Promise<Part> => arrangedPart(part, query, arrangerFor(core, reading));
  return (await ifWorthwhile(core, reading, query, work)) ?? part;
}

/** The stored rows that a page is taken from. `null` stands for the part's own. */
export function rowsToPage(
  core: Grid,
  reading: Reading,
  query: GridQuery & { range: PageRange },
): Promise<Arranged | null> {
  const work = (): Promise<Arranged> =>
    arrangedRows(reading.part, query, arrangerFor(core, reading));
  return ifWorthwhile(core, reading, query, work);
}

export async function resultPageOf(
  part: Part,
  arranged: Arranged | null,
  range: PageRange,
): Promise<ResultPage> {
  if (!arranged) {
    const page = await rowPageOf(await openVisible(part), range, part.rowCount);
    return { ...page, totals: await columnTotalsOf(part) };
  }
  const { table, arrangement } = arranged;
  const { columns } = await table.openRows();
  const { skipped, chunks } = rowsFrom(arrangement, range.offset);
  const rest = { ...range, offset: range.offset - skipped };
  const totals = columnKeys(table).flatMap((key, at) =>
    table.columns[at]?.total ? [[key, arrangement.total?.cells[at] ?? null] as const] : [],
  );
  const page = await rowPageOf({ columns, chunks }, rest, table.rowCount);
  return { ...page, totals: Object.fromEntries(totals) };
}
