import { Refusal } from '../../contracts/errors.ts';
import { type CountBytes, type Grid, type GridRow, type Source, textOf, valuesOf } from './grid.ts';
import { type Header, isComplete, titleKey } from './header.ts';
import { ask, noRows, quoted } from './refusals.ts';

/** How many rows that hold values may come before the header. */
export const HEADER_SEARCH_ROWS = 200;
/** In the text of a question. Its choices have them all. */
const NAMED_SHEETS = 20;

export interface Candidate {
  grid: Grid;
  header: Header;
  hasRows: boolean;
}

function askSheet(text: string, grids: Grid[]): Refusal {
  const choices = grids.map(({ sheet = '', hidden }) => ({
    value: sheet,
    label: hidden ? `${sheet} (hidden)` : sheet,
  }));
  return ask({ field: 'sheet', text, choices });
}

function namedGrids(source: Source, name: string | undefined): Grid[] {
  if (!name || source.format === 'csv') return source.grids;
  const named =
    source.grids.find((grid) => grid.sheet === name) ??
    source.grids.find((grid) => titleKey(grid.sheet ?? '') === titleKey(name));
  if (named) return [named];
  throw askSheet(
    `The workbook has no sheet named ${quoted(name)}. Which one is meant?`,
    source.grids,
  );
}

/** The sheet or separator whose header fits best. Two sheets that fit are the user's choice. */
export function chooseGrid(
  source: Source,
  sheet: string | undefined,
  findHeader: (rows: GridRow[]) => Header | undefined,
  countBytes: CountBytes,
): Candidate {
  const grids = namedGrids(source, sheet);
  const candidates = grids.flatMap((grid): Candidate[] => {
    const head = grid.head(HEADER_SEARCH_ROWS + 1, countBytes);
    const header = findHeader(head);
    return header ? [{ grid, header, hasRows: head.at(-1) !== header.row }] : [];
  });
  const [best] = candidates.toSorted((a, b) => b.header.score - a.header.score);
  if (!best) {
    // A quote that opens in the first row and never closes leaves no rows, and has its own message.
    grids[0]?.rows(1, countBytes);
    throw noRows('The file is empty.');
  }
  if (source.format === 'csv' || grids.length === 1) return best;

  const complete = candidates.filter(({ header }) => isComplete(header));
  const filled = complete.filter(({ hasRows }) => hasRows);
  const [first, second] = filled.filter(({ grid }) => !grid.hidden);
  if (first && !second) return first;
  if (filled.length === 0) return complete[0] ?? best;
  const named = filled.slice(0, NAMED_SHEETS).map(({ grid }) => quoted(grid.sheet ?? ''));
  const names = named.join(', ') + (filled.length > NAMED_SHEETS ? ', …' : '');
  throw askSheet(
    first
      ? `Several sheets could be loaded: ${names}. Which one is meant?`
      : `Only hidden sheets could be loaded: ${names}. Which one is meant?`,
    filled.map(({ grid }) => grid),
  );
}

/** Refuses a header that lacks one of the titles, or has one twice. */
export function checkTitles({ grid, header }: Candidate, titles: string[]): void {
  const place = `Row ${header.row.number}${grid.sheet ? ` of ${quoted(grid.sheet)}` : ''}`;
  const missing = titles.filter((_, index) => header.matches[index]?.length === 0);
  if (missing.length > 0) {
    const found = valuesOf(header.row).slice(0, 20).map(textOf).map(quoted).join(', ');
    const message = `Missing columns: ${missing.join(', ')}. ${place} has ${found}.`;
    throw new Refusal(422, 'missing_columns', message, { details: { columns: missing } });
  }
  const repeated = titles.filter((_, index) => (header.matches[index]?.length ?? 0) > 1);
  if (repeated.length > 0) {
    const message = `${place} has more than one column titled ${repeated.join(', ')}. Rename or remove the extra ones.`;
    throw new Refusal(422, 'duplicate_columns', message, { details: { columns: repeated } });
  }
}
