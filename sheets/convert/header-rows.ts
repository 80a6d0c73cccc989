import { type GridRow, holdsValue, type RawCell, textOf, valuesOf } from '../read/grid.ts';
import type { FileTable } from '../read/read-table.ts';
import { quoted } from '../read/refusals.ts';
import { parseDateText } from './date-text.ts';
import { parseNumberText } from './number-text.ts';

const UNIT = /^(?:\(\D{1,20}\d?\)|\[\D{1,20}\d?\]|[-=_]{3,})$/;
const BARE_UNIT =
  /^(?:units?|[kmµ]?g|[kcm]?m[²³23]?|m?l|pcs|%|°[CF]|\p{Sc}|-|text|date|number|[ymd]{2,4}[-/.][ymd]{2,4}[-/.][ymd]{2,4})$/iu;
const THOUSANDS = /^(?:\p{Sc} ?['’]?|['’])000s?$/u;
/** Texts that a data row may have in place of a number. */
const PLACEHOLDER = /^(?:[-–?.x]+|#?n\.?\/?a\.?|null|nil|nan|none|tb[acd]|unknown|pending|open)$/i;
const MOST_FURTHER_ROWS = 3;
/** How many rows below show what each column holds. */
const JUDGED_ROWS = 20;

type Kind = 'blank' | 'word' | 'period' | 'date' | 'number';

function kindOf(cell: RawCell): Kind {
  const text = textOf(cell).trim();
  if (!holdsValue(cell) || PLACEHOLDER.test(text)) return 'blank';
  if (typeof cell === 'object' && cell.kind === 'fault') return 'blank';
  if (/^(?:19|20)\d\d(?:0[1-9]|1[0-2])?$/.test(text)) return 'period';
  if (THOUSANDS.test(text)) return 'word';
  if (typeof cell === 'object' || parseNumberText(text)) return 'number';
  return parseDateText(text) ? 'date' : 'word';
}

/** Whether the cell is a word over figures, or a period over amounts. */
function standsOverFigures(cell: RawCell, below: RawCell[]): boolean {
  const own = kindOf(cell);
  // The header may go on below this row.
  const kinds = below
    .map(kindOf)
    .filter(
      (kind, index) => kind !== 'blank' && (kind !== 'word' || index >= MOST_FURTHER_ROWS - 1),
    );
  if (own === 'blank' || own === 'number' || kinds.length === 0) return false;
  if (below.some((other) => textOf(other) === textOf(cell))) return false;
  const unlike = kinds.filter((kind) => (own === 'word' ? kind !== 'word' : kind === 'number'));
  return unlike.length >= kinds.length * 0.75;
}

function holdsTitles(row: GridRow, header: GridRow, below: GridRow[]): boolean {
  const isMerged = (cell: RawCell): boolean => typeof cell === 'object' && cell.kind === 'merged';
  // A merged range that reaches down to this row can only start in the header.
  if (row.cells.some((cell) => isMerged(cell) && textOf(cell) !== '')) return true;
  const titles = header.cells.map((cell) => textOf(cell).trim());
  const columns = Array.from(row.cells, (cell, at) => ({
    kind: kindOf(cell),
    isCode: /\d/.test(textOf(cell)),
    overFigures: standsOverFigures(
      cell,
      below.map(({ cells }) => cells[at]),
    ),
    sharesTitle: at > 0 && (!titles[at] || titles[at] === titles[at - 1]) && holdsValue(cell),
  }));
  if (columns.some(({ kind, overFigures }) => !['blank', 'word'].includes(kind) && !overFigures)) {
    return false;
  }
  const first = titles.findIndex(Boolean);
  const filledBelow = below.filter(({ cells }) => holdsValue(cells[first])).length;
  const lacksName = !holdsValue(row.cells[first]) && filledBelow > 0;
  const figures = columns.filter(({ overFigures }) => overFigures);
  if (figures.length === 0) {
    const spanned = columns.some(({ sharesTitle }) => sharesTitle);
    return spanned && lacksName && filledBelow === below.length;
  }
  if (figures.some(({ sharesTitle }) => sharesTitle)) return true;
  // One amount may look like a year, and a column of numbers may have a code among them.
  const words = figures.filter(({ kind }) => kind === 'word');
  if (lacksName) return words.length > 0 || figures.length > 1;
  return words.filter(({ isCode }) => !isCode).length > 1;
}

function holdsUnits(row: GridRow, next: GridRow): boolean {
  const looksLikeUnits = (candidate: GridRow): boolean => {
    const texts = valuesOf(candidate).map((cell) => textOf(cell).trim());
    const units = texts.every((text) => UNIT.test(text) || BARE_UNIT.test(text));
    return units && texts.some((text) => text.length > 1);
  };
  // A column that lists units is data, and a row with a single value is too little to judge by.
  const overFigures = next.cells.some((cell) => /^\W*\d/.test(textOf(cell)));
  return looksLikeUnits(row) && !looksLikeUnits(next) && overFigures;
}

/** Sets `fault` on the rows under the header that continue it, with units or further titles. */
export function checkHeaderRows({ header, rows }: FileTable): void {
  for (const [index, row] of rows.slice(0, MOST_FURTHER_ROWS).entries()) {
    if (row.fault) continue;
    const below = rows.slice(index + 1, index + 1 + JUDGED_ROWS).filter(({ fault }) => !fault);
    const example = quoted(textOf(valuesOf(row)[0]));
    if (below[0] && holdsUnits(row, below[0])) {
      row.fault = `The row holds units or notes, such as ${example}, and no data`;
    } else if (holdsTitles(row, header, below)) {
      row.fault = `The row carries on the header, with titles such as ${example}, and holds no data`;
    } else return;
  }
}
