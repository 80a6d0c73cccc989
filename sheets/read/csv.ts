import { csvRows } from './csv-rows.ts';
import { type Grid, type GridRow, textOf } from './grid.ts';

/** When two fit equally the earlier wins, since a comma may also be a decimal mark. */
const SEPARATORS = ['\t', ';', '|', ','];
const SEPARATOR_LINE = /^"?sep=([^\r\n"])"?[,;\t ]*(?:\r\n?|\n)/i;

/** Every value but the first starts with a space, or every value but the last ends with one. */
function isPadded(row: GridRow): boolean {
  const texts = row.cells.map(textOf);
  return (
    texts.slice(1).every((text) => text === '' || text.startsWith(' ')) ||
    texts.slice(0, -1).every((text) => text.endsWith(' '))
  );
}

function gridOf(text: string, separator: string): Grid {
  const head = (count: number): GridRow[] =>
    csvRows(text, { separator, padded: false }, count).rows;
  return {
    separator,
    head,
    rows(most) {
      // The spaces around a quoted value are dropped with its quotes, so a letter stands in for it.
      const unquoted = text.slice(0, 100_000).replace(/"[^"]*"/g, 'x');
      const start = csvRows(unquoted, { separator, padded: false }, 50).rows;
      const width = Math.max(...start.map((row) => row.cells.length));
      const widest = start.find((row) => row.cells.length === width);
      const padded = widest !== undefined && width > 1 && isPadded(widest);
      const { rows, failure } = csvRows(text, { separator, padded }, most);
      if (failure) throw failure;
      return rows;
    },
  };
}

/** The text under each separator that it may have. The header decides among them. */
export function csvGrids(text: string): Grid[] {
  const [line, declared] = SEPARATOR_LINE.exec(text) ?? [];
  // Excel does not show this line, so it does not count as a row.
  if (line && declared) return [gridOf(text.slice(line.length), declared)];
  const present = SEPARATORS.filter((separator) => text.includes(separator));
  return ['', ...present].map((separator) => gridOf(text, separator));
}
