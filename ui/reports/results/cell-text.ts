// What a table's cell shows.
import { isNumeric } from '../../../contracts/rows.ts';
import type { ColumnView, LineView, TableView } from '../../../contracts/views.ts';

const MAX_ALIGNED_DECIMALS = 6;
const ZEROS = '.'.padEnd(MAX_ALIGNED_DECIMALS + 1, '0');

export interface CellLook {
  /** Writes NULL as a word, where it would otherwise be blank. */
  showsNull: boolean;
  /** While exact values are shown, the length of each column's longest fraction. */
  fractions: number[] | null;
}

export function alignOf(column: ColumnView): 'left' | 'right' {
  return isNumeric(column) ? 'right' : 'left';
}

/** The length of the decimal mark and the digits after it. */
function fractionLength(value: string | null | undefined): number {
  return /\.\d+$/.exec(value ?? '')?.[0].length ?? 0;
}

export function fractionsOf({ columns, lines }: Pick<TableView, 'columns' | 'lines'>): number[] {
  return columns.map(({ type }, at) =>
    type === 'decimal' ? Math.max(0, ...lines.map(({ values }) => fractionLength(values[at]))) : 0,
  );
}

/** The text, and the unseen filling after it that lines the decimal marks up. */
export function shownText(
  line: LineView,
  at: number,
  { showsNull, fractions }: CellLook,
): [text: string, filling: string] {
  const [text, value] = [line.cells[at] ?? null, line.values[at] ?? null];
  if (text === null) return [showsNull && line.kind === 'row' ? 'NULL' : '', ''];
  if (!fractions || value === null) return [text, ''];
  return [value, ZEROS.slice(fractionLength(value), fractions[at])];
}

/** As the database gave it, or the label of a line of totals. */
export function exactValue({ cells, values }: LineView, at: number): string | null {
  return values[at] ?? cells[at] ?? null;
}
