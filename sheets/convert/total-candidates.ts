import { type GridRow, holdsValue, type RawCell, textOf } from '../read/grid.ts';
import type { RunningSums } from './running-sums.ts';
import { kindOfLabel, type LabelKind, namesGroup } from './total-labels.ts';

/** Smaller amounts add up by chance too often. */
const LARGE_AMOUNT = 100;

interface Amount {
  column: number;
  value: number;
}

/** A row that may hold the totals of the records before it. */
export interface Candidate {
  /** `nameless` has no label, only a blank where the record before it has a name. */
  kind: LabelKind | 'nameless';
  amounts: Amount[];
  /** What it holds beside its label and amounts: nothing, its groups' names, or text of its own. */
  beside: 'nothing' | 'groups' | 'text';
  /** The index of the first record of each group whose name this row repeats or mentions. */
  groupStarts: number[];
}

function isName(cell: RawCell, column: number): boolean {
  return column === 0 ? holdsValue(cell) : typeof cell === 'string' && /\p{L}/u.test(cell);
}

export function lacksName(row: GridRow, previous: GridRow | undefined): boolean {
  return (
    previous?.cells.some((cell, at) => !holdsValue(row.cells[at]) && isName(cell, at)) ?? false
  );
}

/** Undefined for a row that has neither a label nor the look of a total. */
export function candidateOf(row: GridRow, label: string, sums: RunningSums): Candidate | undefined {
  const kind = label ? kindOfLabel(label) : 'nameless';
  const candidate: Candidate = { kind, amounts: [], beside: 'nothing', groupStarts: [] };
  for (const [column, cell] of row.cells.entries()) {
    const text = textOf(cell).trim();
    const value = sums.amountOf(cell);
    const group = sums.groupIn(column);
    const repeated = text === group.name && text !== '';
    const named = namesGroup(label, group.name);
    // A number such as 2026 can name a group, if several rows above have it. An amount that only
    // the row above shares cannot.
    const spans = group.start < sums.records.length - 1;
    if (named || (repeated && value === undefined) || (spans && (repeated || text === ''))) {
      candidate.groupStarts.push(group.start);
    }
    if (named && kind !== 'subtotal') candidate.kind = 'total';
    if (value) candidate.amounts.push({ column, value });
    if (text === label || value !== undefined || !/[\p{L}\d]/u.test(text)) continue;
    if (!repeated && !label) return undefined;
    if (candidate.beside !== 'text') candidate.beside = repeated ? 'groups' : 'text';
  }
  return candidate;
}

/**
 * How many records the row must add up to be taken for their total: the surer its label, the fewer.
 * `expected` says that the file is one that has subtotals.
 */
export function recordsNeeded(candidate: Candidate, isLast: boolean, expected: boolean): number {
  const { kind, beside, amounts } = candidate;
  const hasLargeAmount = amounts.some(({ value }) => Math.abs(value) >= LARGE_AMOUNT);
  switch (kind) {
    case 'subtotal':
      return beside === 'text' ? 1 : 0;
    case 'total':
      if (beside === 'text') return 2;
      return isLast && beside === 'nothing' ? 0 : 1;
    case 'prefix':
    case 'mention':
      if (beside !== 'text') return expected ? 1 : 2;
      return kind === 'prefix' && hasLargeAmount ? 2 : Infinity;
    case 'nameless':
      if (beside === 'groups' && !expected) return Infinity;
      return hasLargeAmount ? 2 : 3;
  }
}

/** How far a total may be from its sum, when each amount was rounded after the sum was taken. */
function tolerance({ kind }: Candidate, value: number, records: number): number {
  const halfUnit = Number.isInteger(value) && kind !== 'nameless' ? 0.5 : 0.005;
  return Math.min(halfUnit * (records + 1), Math.abs(value) / 200);
}

/** Makes the test of whether the row's amounts are the sums of the records from some start on. */
export function sumTest(candidate: Candidate, sums: RunningSums): (start: number) => boolean {
  const { kind } = candidate;
  const { records } = sums;
  const sure = kind === 'subtotal' || kind === 'total';
  const columns = candidate.amounts.map(({ column, value }) => {
    const [before = 0, previous = 0] = [-2, -1].map((back) =>
      sums.amountOf(records.at(back)?.cells[column]),
    );
    // 10, 20, 30 is counting, and adds up by chance.
    const counts = value !== previous && value - previous === previous - before;
    return {
      value,
      sumFrom: sums.sumsIn(column),
      counts: counts && !sure && value < LARGE_AMOUNT,
      // A year or a rate that the whole group has is not summed.
      sameFrom: value === previous ? sums.groupIn(column).start : Infinity,
    };
  });
  return (start) => {
    let [matches, misses] = [0, 0];
    for (const { value, sumFrom, counts, sameFrom } of columns) {
      const off = Math.abs(sumFrom(start) - value);
      if (!counts && off <= tolerance(candidate, value, records.length - start)) matches++;
      else if (sameFrom > start) misses++;
    }
    // A totals row may also hold an average or a row number, so half of its amounts need not match.
    // With a weak label, most must.
    const doubtful = kind === 'mention' || (kind === 'nameless' && candidate.beside !== 'nothing');
    return matches > 0 && (doubtful ? matches > misses : matches >= misses);
  };
}
