// Carries out a plan: drops the hidden columns, filters, sorts, adds up, and writes the blocks.
import type { Cell, RowStream } from '../../contracts/rows.ts';
import { withoutColumns } from '../../sheets/row-file/columns.ts';
import { type Column, columnFrom } from '../columns.ts';
import { pivotRowKey } from '../pivot.ts';
import { listsWithTotals } from '../totals.ts';
import { type Arrangement, type Index, inSmallChunks, writeBlocks } from './blocks.ts';
import { checksOf, matching, type RowCheck } from './filter.ts';
import { orderOf, reversed } from './order.ts';
import type { Plan } from './plan.ts';
import { memoryScratch, type Scratch } from './scratch.ts';
import { sorted, type Sorting } from './sort.ts';

interface Steps {
  checks: RowCheck[];
  sorting: Sorting | null;
}

function sortingOf(columns: Column[], { sort, locale }: Plan): Sorting | null {
  if (!sort) return null;
  const { at, isDescending } = sort;
  const order = orderOf(columns[at] as Column, locale);
  const cellOf = (cells: Cell[]): Cell => cells[at] ?? null;
  return { ...(isDescending ? reversed(order) : order), places: [at], cellOf };
}

function stepsOf(columns: Column[], plan: Plan): Steps {
  if (!plan.behind) return { checks: checksOf(columns, plan), sorting: sortingOf(columns, plan) };
  const { places, rowKeys, isOrdered } = plan.behind;
  const numbers = new Map(rowKeys.map((key, number) => [key, String(number)]));
  const cellOf = (cells: Cell[]): Cell => numbers.get(pivotRowKey(columns, places, cells)) ?? null;
  const order = orderOf({ type: 'integer' }, plan.locale);
  return {
    checks: [{ places, holds: (cells) => cellOf(cells) !== null }],
    sorting: isOrdered ? { ...order, places, cellOf } : null,
  };
}

/** `runs` is needed only until it ends. */
export function arrange(
  source: RowStream,
  plan: Plan,
  { runs, output }: { runs: Scratch; output: Scratch },
): Promise<Index> {
  const columns = plan.columns.map((facts) => columnFrom(facts, plan.locale));
  const { checks, sorting } = stepsOf(columns, plan);
  const visible = inSmallChunks(withoutColumns(source, plan.hidden).chunks);
  const matches = matching(visible, columns, checks, plan.words);
  const chunks = sorting ? inSmallChunks(sorted(matches, sorting, runs)) : matches;
  return writeBlocks(listsWithTotals({ columns, chunks }, columns, plan.groupAt), output);
}

/** For a few rows, which take less time than a thread does to start. */
export async function arrangeInMemory(source: RowStream, plan: Plan): Promise<Arrangement> {
  const output = memoryScratch();
  const index = await arrange(source, plan, { runs: memoryScratch(), output });
  return { ...index, read: async (extent) => output.read(extent) };
}
