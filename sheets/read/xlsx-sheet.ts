import { type Range, utils } from '@e965/xlsx';
import { countCells } from './budget.ts';
import { type CountBytes, type GridRow, holdsValue, type RawCell } from './grid.ts';
import { damaged } from './refusals.ts';
import { isoCellText } from './serial-dates.ts';
import { errorCell, type NumberReader, unsavedFormula } from './workbook-cells.ts';
import { childOf, elements, isTrue, type XmlElement } from './xml.ts';

export interface SheetContext {
  strings: string[];
  styles: NumberReader[];
  unstyled: NumberReader;
  /** The workbook says that its formulas' results are placeholders. */
  uncalculated: boolean;
}

const LAST_COLUMN = 16_383;

/** A workbook writes a character that XML cannot hold as `_x000D_`. */
function unescaped(text: string): string {
  if (!text.includes('_x')) return text;
  return text.replace(/_x([\da-fA-F]{4})_/g, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

/** The text of a shared or inline string: its runs joined, without the phonetic guides. */
export function richText({ children }: XmlElement): string {
  let text = '';
  for (const child of children) {
    const holder = child.name === 'r' ? childOf(child, 't') : child;
    if (holder?.name === 't') text += unescaped(holder.text);
  }
  return text;
}

function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) {
    column = column * 26 + (address.charCodeAt(at) & 31);
  }
  if (column < 1 || column > LAST_COLUMN + 1) throw damaged('a cell has no valid address');
  return column - 1;
}

function valueOf(context: SheetContext, value: string, type = 'n', style = '0'): RawCell {
  switch (type) {
    case 'n':
      return (context.styles[Number(style)] ?? context.unstyled)(value.trim());
    case 's': {
      const text = context.strings[Number(value)];
      if (text === undefined) throw damaged('a cell refers to a text that is missing');
      return text;
    }
    case 'b':
      return isTrue(value.trim().toLowerCase()) ? 'TRUE' : 'FALSE';
    case 'e':
      return errorCell(value);
    case 'd':
      return isoCellText(value);
    default:
      return unescaped(value);
  }
}

function cellOf(cell: XmlElement, context: SheetContext): RawCell {
  const inline = childOf(cell, 'is');
  if (inline) return richText(inline);
  const { t: type, s: style } = cell.attributes;
  const value = childOf(cell, 'v')?.text;
  const formula = childOf(cell, 'f');
  const unsaved =
    value === undefined ||
    (value === '' && type !== 'str') ||
    (context.uncalculated && value === '0');
  if (formula && unsaved) return unsavedFormula(formula.text);
  if (value) return valueOf(context, value, type, style);
  return type === 'e' ? errorCell('#VALUE!') : undefined;
}

function cellsOf(row: XmlElement, context: SheetContext): RawCell[] {
  const cells: RawCell[] = [];
  let column = -1;
  for (const cell of row.children) {
    if (cell.name !== 'c') continue;
    const address = cell.attributes.r;
    column = address === undefined ? column + 1 : columnOf(address);
    const value = cellOf(cell, context);
    if (value !== undefined) cells[column] = value;
  }
  return cells;
}

/** The first `most` rows that hold a value. */
export function sheetRows(
  xml: string,
  context: SheetContext,
  most: number,
  countBytes: CountBytes,
): GridRow[] {
  const rows: GridRow[] = [];
  let number = 0;
  for (const row of elements(xml, 'row', 'sheetData')) {
    number = Number(row.attributes.r ?? number + 1);
    if (!Number.isInteger(number) || number < 1) throw damaged('a row has no valid number');
    const cells = cellsOf(row, context);
    countCells(cells, countBytes);
    if (!cells.some(holdsValue)) continue;
    if (number <= (rows.at(-1)?.number ?? 0)) throw damaged(`row ${number} is out of order`);
    rows.push({ number, cells, hidden: isTrue(row.attributes.hidden) });
    if (rows.length >= most) break;
  }
  return rows;
}

/** They are listed after the rows, so finding them takes a pass over the whole sheet. */
export function mergedRanges(xml: string): Range[] {
  if (!xml.includes('mergeCell')) return [];
  return Array.from(elements(xml, 'mergeCell'), ({ attributes }) =>
    utils.decode_range(attributes.ref ?? 'A1'),
  );
}
