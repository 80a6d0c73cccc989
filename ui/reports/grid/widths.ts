// A column is as wide as a few of its longest texts, which its header holds unseen. So its width does
// not follow the rows that happen to be drawn.
import { useMemo, useState } from 'react';
import type { ColumnView, LineView, TableView } from '../../../contracts/views.ts';
import { formatNumber } from '../../components/format.ts';
import { type CellLook, shownText } from '../results/cell-text.ts';
import type { Place } from './lines.ts';

const SAMPLES = 3;
const LONGEST_DRAWN = 500;

/** A value as it is drawn on a line of fixed height. */
export function oneLine(text: string): string {
  const start = text.length > LONGEST_DRAWN ? `${text.slice(0, LONGEST_DRAWN)}…` : text;
  return start.replace(/\r\n|[\r\n]/g, '↵').replaceAll('\t', ' ');
}

/** Gives the same list unless a text is longer than all that it has. */
function withLongest(held: string[], texts: string[]): string[] {
  if (!texts.some(({ length }) => length > (held[0]?.length ?? 0))) return held;
  const all = [...new Set([...held, ...texts])];
  return all.sort((a, b) => b.length - a.length).slice(0, SAMPLES);
}

/**
 * Each column's longest texts so far. A text column is measured on first pages alone, and cuts off what
 * is longer. Any other widens, because a number that is cut off reads as another.
 */
export function useLongestTexts(
  columns: ColumnView[],
  table: TableView | null,
  lines: ReadonlyMap<Place, LineView>,
  look: CellLook,
): string[][] {
  const [held, setHeld] = useState<string[][]>([]);
  const longest = useMemo(() => {
    const total = table?.total ? [table.total] : [];
    const textsOf = ({ type }: ColumnView, at: number): string[] => {
      const measured = [...(type === 'text' ? (table?.lines ?? []) : lines.values()), ...total];
      const texts = measured.map((line) => oneLine(shownText(line, at, look).join('')));
      // Whole numbers often count the rows.
      return type === 'integer' ? [...texts, formatNumber(table?.rowCount ?? 0)] : texts;
    };
    return columns.map((column, at) => withLongest(held[at] ?? [], textsOf(column, at)));
  }, [columns, table, lines, look, held]);
  if (longest.some(([text], at) => text !== held[at]?.[0])) setHeld(longest);
  return longest;
}
