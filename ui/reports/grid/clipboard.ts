// Cells as a spreadsheet takes them from the clipboard.
import { isNumeric, isTime, type ValueType } from '../../../contracts/rows.ts';

export interface CopiedCell {
  value: string | null;
  type: ValueType;
}

export interface Clip {
  text: string;
  html: string;
}

/** A spreadsheet rounds a number with more. */
const MOST_DIGITS = 15;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d{1,2})?$/i;
/** Spreadsheets disagree about the days before March 1900, and round a second's fraction. */
const TIME = /^(?!1900-0[12])(19|[2-9]\d)\d\d-\d\d-\d\d( \d\d:\d\d:\d\d)?$/;
const DAY_MS = 86_400_000;
/** The number that spreadsheets give to 1 January 1970. */
const EPOCH_DAY = 25_569;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (found) => ENTITIES[found] ?? found);
}

function fitsNumber(value: string): boolean {
  const digits = value.replace(/e.*|[-.]/gi, '').replace(/^0+/, '');
  const needed = value.includes('.') ? digits.replace(/0+$/, '') : digits;
  return NUMBER.test(value) && needed.length <= MOST_DIGITS && Math.abs(Number(value)) < 1e15;
}

function dayNumber(value: string): number | null {
  const instant = `${value.slice(0, 10)}T${value.slice(11) || '00:00:00'}.000Z`;
  const date = new Date(instant);
  return TIME.test(value) && date.toJSON() === instant ? date.getTime() / DAY_MS + EPOCH_DAY : null;
}

/** HTML would make one space of any run of blanks. */
function withBlanksKept(html: string): string {
  return html
    .replace(/\t| {2,}|^ | $/gm, (blanks) => {
      const references = blanks.replaceAll('\t', '&#9;').replaceAll(' ', '&#32;');
      return `<span style="mso-spacerun:yes">${references}</span>`;
    })
    .replace(/\r\n|[\r\n]/g, '<br style="mso-data-placement:same-cell">');
}

// `mso-` and `x:` are for Excel, `sd` is for LibreOffice, and `data-sheets-` for Google Sheets.
function textCell(value: string): string {
  const content = withBlanksKept(escaped(value));
  const forSheets = escaped(JSON.stringify({ 1: 2, 2: value }));
  const style = `mso-number-format:'\\@';white-space:pre-wrap`;
  return `<td style="${style}" sdnum="1033;0;@" data-sheets-value="${forSheets}">${content}</td>`;
}

/** The attribute gives the number whatever the decimal mark of the reader's country. */
function numberCell(value: string): string {
  const forSheets = escaped(JSON.stringify({ 1: 3, 3: Number(value) }));
  return `<td x:num="${value}" sdval="${value}" sdnum="1033;" data-sheets-value="${forSheets}">${value}</td>`;
}

function htmlCell({ value, type }: CopiedCell): string {
  if (!value) return '<td></td>';
  if (isNumeric({ type }) && fitsNumber(value)) return numberCell(value);
  const day = isTime({ type }) ? dayNumber(value) : null;
  if (day === null) return textCell(value);
  const format = value.includes(' ') ? 'YYYY-MM-DD HH:MM:SS' : 'YYYY-MM-DD';
  return `<td sdval="${day}" sdnum="1033;1033;${format}">${value}</td>`;
}

function plainCell({ value }: CopiedCell): string {
  return /[\t\r\n"]/.test(value ?? '') ? `"${value?.replaceAll('"', '""')}"` : (value ?? '');
}

export function clipOf(rows: CopiedCell[][]): Clip {
  const body = rows.map((row) => `<tr>${row.map(htmlCell).join('')}</tr>`).join('');
  const head = '<head><meta charset="utf-8"></head>';
  // Sheets heeds its attributes only within this element.
  const table = `<google-sheets-html-origin><table>${body}</table></google-sheets-html-origin>`;
  return {
    text: rows.map((row) => row.map(plainCell).join('\t')).join('\n'),
    html: `<html xmlns:x="urn:schemas-microsoft-com:office:excel">${head}<body>${table}</body></html>`,
  };
}
