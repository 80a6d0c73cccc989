import type { DecimalMark } from '../../contracts/upload-rules.ts';
import { type GridRow, holdsValue, type RawCell, textOf } from '../read/grid.ts';
import { quoted } from '../read/refusals.ts';
import { amountOf, type RunningSums, runningSums } from './running-sums.ts';
import { kindOfLabel, mentionsTotal, namesGroup } from './total-labels.ts';

/** How many subtotals back the total of a higher level may reach. */
const MOST_SUBTOTALS = 100;

/** A walk through the table, and what it has passed. */
interface Walk extends RunningSums {
  mark: DecimalMark;
  records: GridRow[];
  /** Where in `records` each earlier total stands. */
  breaks: number[];
}

/** A row that may hold totals. */
interface Suspect {
  row: GridRow;
  /** Empty for a row that only has a blank where the others have a name. */
  label: string;
  /** Beside its label it has only amounts, and the names of the groups that it is in. */
  plain: boolean;
  /** Where the groups start that it repeats or names. */
  groupStarts: number[];
  repeatsGroup: boolean;
  namesGroup: boolean;
}

const trimmed = (cell: RawCell): string => textOf(cell).trim();

function lacksName(row: GridRow, previous: GridRow | undefined): boolean {
  const isName = (cell: RawCell, at: number): boolean =>
    at === 0 ? holdsValue(cell) : typeof cell === 'string' && /\p{L}/u.test(cell);
  return (
    previous?.cells.some((cell, at) => !holdsValue(row.cells[at]) && isName(cell, at)) ?? false
  );
}

function suspectOf(row: GridRow, label: string, walk: Walk): Suspect {
  const suspect: Suspect = {
    row,
    label,
    plain: true,
    groupStarts: [],
    repeatsGroup: false,
    namesGroup: false,
  };
  for (const [at, cell] of row.cells.entries()) {
    const text = trimmed(cell);
    const group = walk.groupIn(at);
    const named = namesGroup(label, group.name);
    const repeated = text === group.name && text !== '';
    const isAmount = amountOf(cell, walk.mark) !== undefined;
    // A code such as 2026 is a group too, but an amount that the row above happens to have is none.
    const spans = group.start < walk.records.length - 1;
    if (named || (repeated && !isAmount) || (spans && (repeated || text === ''))) {
      suspect.groupStarts.push(group.start);
    }
    suspect.namesGroup ||= named;
    if (text === label || isAmount || !/[\p{L}\d]/u.test(text)) continue;
    if (repeated) suspect.repeatsGroup = true;
    else suspect.plain = false;
    if (!suspect.plain && label === '') break;
  }
  return suspect;
}

/** Whether at least half of a row's amounts are the sums of the records from `start` on. */
function addsUp(row: GridRow, start: number, walk: Walk, wary: boolean): boolean {
  const { records, mark } = walk;
  const verdicts = row.cells.flatMap((cell, at) => {
    const amount = amountOf(cell, mark);
    if (!amount) return [];
    const [before = 0, previous = 0] = [-2, -1].map((back) =>
      amountOf(records.at(back)?.cells[at], mark),
    );
    // 10, 20, 30 is counting, and adds up by chance.
    if (wary && amount - previous === previous - before && amount !== previous) return false;
    // Each amount may have been rounded to cents after the sum was taken.
    const rounding = Math.min(0.005 * (records.length - start + 1), Math.abs(amount) / 1000);
    if (Math.abs(walk.sumFrom(start, at) - amount) <= Math.max(0.005, rounding)) return true;
    // A year or a rate that the whole group has is not summed.
    return amount === previous && walk.groupIn(at).start <= start ? [] : false;
  });
  const matches = verdicts.filter(Boolean).length;
  return matches > 0 && matches * 2 >= verdicts.length;
}

/** The start of the `fewest` or more records whose sums the row holds. */
function summedFrom(suspect: Suspect, walk: Walk, fewest: number): number | undefined {
  const { records, breaks } = walk;
  const starts = suspect.label
    ? [...breaks.slice(-MOST_SUBTOTALS).reverse(), ...suspect.groupStarts]
    : breaks.slice(-1);
  const wary = kindOfLabel(suspect.label) === 'mention' && !suspect.namesGroup;
  return [...starts, 0].find(
    (start) => records.length - start >= fewest && addsUp(suspect.row, start, walk, wary),
  );
}

/** How many records a row must add up to be taken for their total. The surer its label, the fewer. */
function recordsNeeded(suspect: Suspect, isLast: boolean): number {
  const { label, plain } = suspect;
  if (label === '') return plain ? 3 : Infinity;
  const kind = kindOfLabel(label);
  if (kind === 'subtotal') return plain ? 0 : 1;
  if (kind === 'mention' && !suspect.namesGroup) return plain ? 2 : Infinity;
  if (!plain) return 2;
  return isLast && !suspect.repeatsGroup ? 0 : 1;
}

/** Marks the totals that follow their records in this order of the rows. */
function markAlong(
  rows: GridRow[],
  labels: Map<GridRow, number[]>,
  mark: DecimalMark,
  upwards: boolean,
): void {
  const records: GridRow[] = [];
  const walk: Walk = { mark, records, breaks: [], ...runningSums(records, mark) };

  function isTotal(row: GridRow, label: string): boolean {
    const suspect = suspectOf(row, label, walk);
    const isLast = !upwards && row === rows.at(-1) && records.length > 0;
    const needed = Math.max(recordsNeeded(suspect, isLast), upwards ? 2 : 0);
    const start = needed === Infinity ? undefined : summedFrom(suspect, walk, Math.max(1, needed));
    if (start === undefined && needed > 0) return false;
    // The subtotals within this one are done with.
    while ((walk.breaks.at(-1) ?? 0) > (start ?? Infinity)) walk.breaks.pop();
    walk.breaks.push(records.length);
    return true;
  }

  for (const row of rows) {
    const previous = records.at(-1);
    // A word that the record above has too, such as the measure "Total sales", is no label.
    const at = labels.get(row)?.find((column) => row.cells[column] !== previous?.cells[column]);
    const label = at === undefined ? '' : trimmed(row.cells[at]);
    const suspected = label !== '' || (!upwards && lacksName(row, previous));
    if (suspected && isTotal(row, label)) {
      row.fault = `The row ${label ? `${quoted(label)} ` : ''}holds totals, and no data`;
    } else records.push(row);
  }
}

/** Sets `fault` on totals rows, below their records or above them. "Total Oil" stays data. */
export function markTotals(rows: GridRow[], mark: DecimalMark): void {
  const sound = (): GridRow[] => rows.filter((row) => !row.fault);
  const labels = new Map<GridRow, number[]>();
  for (const row of rows.filter(({ cells }) => cells.some(mentionsTotal))) {
    labels.set(
      row,
      row.cells.flatMap((cell, at) => (mentionsTotal(cell) ? at : [])),
    );
  }
  markAlong(sound(), labels, mark, false);
  if (labels.size > 0) markAlong(sound().reverse(), labels, mark, true);
}
