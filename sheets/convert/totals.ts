import type { DecimalMark } from '../../contracts/upload-rules.ts';
import { type GridRow, holdsValue, type RawCell, textOf } from '../read/grid.ts';
import { quoted } from '../read/refusals.ts';
import { decimalText } from './decimals.ts';
import { parseNumberText } from './number-text.ts';

const WORDS =
  'totals?|totale|totaal|totaux|totalt|sum|summe|summa|suma|gesamt(?:summe|ergebnis)?|razem|toplam|итого|всего|合計|合计|总计';
const NEVER_A_NAME =
  /^(?:(?:grand|sub)[ -]?totals?|zwischensumme|sous-total|total général)[ :.]*$/i;
const LABEL = new RegExp(`^[-*= ]*(?:${WORDS})[-*= :.]*$`, 'i');
const MENTION = new RegExp(`(?:^|[^a-z]|sub|zwischen)(?:${WORDS})(?![a-z])`, 'i');
const LONGEST_LABEL = 80;

/** Sums only tell a totals row from data, so a float is exact enough. */
function amountOf(cell: RawCell, mark: DecimalMark): number | undefined {
  if (typeof cell === 'object') return cell.kind === 'number' ? Number(cell.digits) : undefined;
  if (cell === undefined) return undefined;
  if (/^-?\d+$/.test(cell)) return Number(cell);
  const value = parseNumberText(cell)?.readings[mark];
  return value && Number(decimalText(value));
}

/** The sums of the records since some row. They are added up only when a row is in question. */
interface Tally {
  next: number;
  records: number;
  sums: number[];
}

const tallyFrom = (next: number): Tally => ({ next, records: 0, sums: [] });

/** Whether at least half of a row's amounts are the sums of `fewest` or more records above it. */
function addsUp(
  rows: GridRow[],
  index: number,
  tally: Tally,
  mark: DecimalMark,
  fewest: number,
): boolean {
  const { sums } = tally;
  for (const row of rows.slice(tally.next, index).filter(({ fault }) => !fault)) {
    row.cells.forEach((cell, at) => (sums[at] = (sums[at] ?? 0) + (amountOf(cell, mark) ?? 0)));
    tally.records++;
  }
  tally.next = index;
  const verdicts = (rows[index]?.cells ?? []).flatMap((cell, at) => {
    const amount = amountOf(cell, mark);
    if (!amount) return [];
    // 10, 20, 30 is counting, and adds up by chance.
    const previous = amountOf(rows[index - 1]?.cells[at], mark) ?? 0;
    const counting = fewest === 2 && tally.records === 2 && previous * 3 === amount * 2;
    return !counting && Math.abs((sums[at] ?? 0) - amount) <= 0.005 + Math.abs(amount) * 1e-12;
  });
  const matches = verdicts.filter(Boolean).length;
  return tally.records >= fewest && matches > 0 && matches * 2 >= verdicts.length;
}

function labelOf(row: GridRow, isLast: boolean): string | undefined {
  const mentions = (cell: RawCell): cell is string =>
    typeof cell === 'string' && cell.length <= LONGEST_LABEL && MENTION.test(cell);
  const first = row.cells.find(holdsValue);
  const label = isLast ? row.cells.find(mentions) : first;
  return mentions(label) ? label.trim() : undefined;
}

/**
 * Sets `fault` on totals rows. "Total" alone is one when it ends the table or adds up. Any other
 * label must add up several rows, so that "Total Oil" stays data.
 */
export function markTotals(rows: GridRow[], mark: DecimalMark): void {
  const last = rows.findLastIndex((row) => !row.fault);
  const all = tallyFrom(0);
  let group = tallyFrom(0);

  function isTotal(row: GridRow, index: number, label: string | undefined): boolean {
    const sumOf = (fewest: number): boolean =>
      [group, all].some((tally) => addsUp(rows, index, tally, mark, fewest));
    const onlyAmounts = row.cells.every((cell) => {
      const text = textOf(cell).trim();
      return text === label || !/[\p{L}\d]/u.test(text) || amountOf(cell, mark) !== undefined;
    });
    if (label === undefined) {
      const nameless = !holdsValue(row.cells[0]) && holdsValue(rows[index - 1]?.cells[0]);
      return nameless && onlyAmounts && sumOf(3);
    }
    if (NEVER_A_NAME.test(label)) return onlyAmounts || sumOf(1);
    if (!LABEL.test(label)) return onlyAmounts && sumOf(2);
    return onlyAmounts ? index === last || sumOf(1) : sumOf(2);
  }

  rows.forEach((row, index) => {
    if (row.fault || index === 0) return;
    const label = labelOf(row, index === last);
    if ((label === undefined && index !== last) || !isTotal(row, index, label)) return;
    row.fault = `The row ${label ? `${quoted(label)} ` : ''}holds totals, and no data`;
    group = tallyFrom(index + 1);
  });
}
