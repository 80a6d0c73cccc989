import type { DecimalMark } from '../../contracts/upload-rules.ts';
import { type GridRow, type RawCell, textOf } from '../read/grid.ts';
import { decimalText } from './decimals.ts';
import { parseNumberText } from './number-text.ts';

/** Sums only tell a totals row from data, so a float is exact enough. */
export function amountOf(cell: RawCell, mark: DecimalMark): number | undefined {
  if (typeof cell === 'object') return cell.kind === 'number' ? Number(cell.digits) : undefined;
  if (cell === undefined) return undefined;
  if (/^-?\d+$/.test(cell)) return Number(cell);
  if (!/\d/.test(cell)) return undefined;
  const value = parseNumberText(cell)?.readings[mark];
  return value && Number(decimalText(value));
}

/** The records that hold one value in a column, or leave it blank after the first of them. */
interface Group {
  name: string;
  start: number;
}

/**
 * Sums and groups of a list of records that grows at its end. Each answer takes constant time,
 * however long the list is.
 */
export interface RunningSums {
  records: GridRow[];
  amountOf: (cell: RawCell) => number | undefined;
  /** Gives a column's sum from the record at `start` to the one that is the last now. */
  sumsIn: (column: number) => (start: number) => number;
  /** The group that the last record is in. */
  groupIn: (column: number) => Group;
}

export function runningSums(records: GridRow[], mark: DecimalMark): RunningSums {
  const sumsBefore: number[][] = [];
  const groups: (Group & { next: number })[] = [];
  return {
    records,
    amountOf: (cell) => amountOf(cell, mark),
    sumsIn(column) {
      const sums = (sumsBefore[column] ??= [0]);
      for (const record of records.slice(sums.length - 1)) {
        sums.push((sums.at(-1) ?? 0) + (amountOf(record.cells[column], mark) ?? 0));
      }
      const all = sums.at(-1) ?? 0;
      return (start) => all - (sums[start] ?? 0);
    },
    groupIn(column) {
      const group = (groups[column] ??= { name: '', start: 0, next: 0 });
      for (; group.next < records.length; group.next++) {
        const name = textOf(records[group.next]?.cells[column]).trim();
        if (name !== '' && name !== group.name) Object.assign(group, { name, start: group.next });
      }
      return group;
    },
  };
}
