import type { DecimalMark } from '../../contracts/upload-rules.ts';
import { type GridRow, holdsValue, type RawCell, textOf } from '../read/grid.ts';
import { quoted } from '../read/refusals.ts';
import { decimalText } from './decimals.ts';
import { parseNumberText } from './number-text.ts';

const WORDS =
  'totals?|totale|totaal|totaux|totalt|sum|summe|summa|suma|gesamt(?:summe|ergebnis)?|ergebnis|razem|toplam|итого|всего|合計|合计|总计';
const ALWAYS = /^(?:(?:grand|sub)[ -]?totals?|zwischensumme|sous-total|total g[ée]n[ée]ral)\W*$/i;
const LABEL = new RegExp(`^\\W*(?:${WORDS})\\W*$`, 'i');
const MENTION = new RegExp(`(?:^|[^a-z]|sub|zwischen)(?:${WORDS})(?![a-z])`, 'i');

/** Sums only tell a totals row from data, so a float is exact enough. */
function amountOf(cell: RawCell, mark: DecimalMark): number | undefined {
  if (typeof cell === 'object') return cell.kind === 'number' ? Number(cell.digits) : undefined;
  if (cell === undefined) return undefined;
  if (/^-?\d+$/.test(cell)) return Number(cell);
  const value = parseNumberText(cell)?.readings[mark];
  return value && Number(decimalText(value));
}

/** How many rows the row's amounts are the sum of, or 0 if they are not that of `above`. */
function summedRows(row: GridRow, above: GridRow[], mark: DecimalMark): number {
  const records = above.filter((other) => !other.fault);
  const sums = row.cells.map((cell, column) => {
    const amount = amountOf(cell, mark);
    if (!amount) return undefined;
    const sum = records.reduce((all, other) => all + (amountOf(other.cells[column], mark) ?? 0), 0);
    return Math.abs(sum - amount) <= 0.005 + Math.abs(amount) * 1e-12;
  });
  return sums.includes(true) ? records.length : 0;
}

/** A record has the same kinds of cell as the one before it. A totals row leaves its texts out. */
function leavesTextsOut(row: GridRow, before: GridRow, mark: DecimalMark): boolean {
  const texts = (of: GridRow): number =>
    of.cells.filter((cell) => holdsValue(cell) && amountOf(cell, mark) === undefined).length;
  return texts(row) < texts(before) || (!holdsValue(row.cells[0]) && holdsValue(before.cells[0]));
}

/**
 * Sets `fault` on totals rows. "Total" alone is one when it ends the table or adds up. Any other
 * label must add up two rows or more, so that "Total Oil" stays data.
 */
export function markTotals(rows: GridRow[], mark: DecimalMark): void {
  const last = rows.findLastIndex((row) => !row.fault);
  let groupStart = 0;
  rows.forEach((row, index) => {
    const before = rows[index - 1];
    const label = row.cells.find(holdsValue);
    if (row.fault || !before) return;
    const labels = (index === last ? row.cells : [label]).filter(
      (cell) => typeof cell === 'string',
    );
    const mention = labels.find((text) => MENTION.test(text))?.trim();
    if (mention === undefined && index !== last) return;

    const texts = row.cells.filter(
      (cell) => holdsValue(cell) && amountOf(cell, mark) === undefined,
    );
    const bare = texts.every(
      (cell) => textOf(cell).trim() === mention || /^\W*$/.test(textOf(cell)),
    );
    const summed = (): number =>
      summedRows(row, rows.slice(groupStart, index), mark) ||
      (index === last ? summedRows(row, rows.slice(0, index), mark) : 0);
    const isTotal = (): boolean => {
      if (mention === undefined) return leavesTextsOut(row, before, mark) && bare && summed() >= 2;
      if (ALWAYS.test(mention)) return bare || summed() >= 1;
      if (!LABEL.test(mention)) return bare && summed() >= 2;
      return bare ? index === last || summed() >= 1 : summed() >= 2;
    };
    if (isTotal()) {
      row.fault = `The row ${mention ? `${quoted(mention)} ` : ''}holds totals, and no data`;
      groupStart = index + 1;
    } else if (mention !== undefined && index - groupStart > 1000) {
      // Keeps a file full of such names from being summed again for each of them.
      groupStart = index;
    }
  });
}
