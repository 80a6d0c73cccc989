import type { CellValue, Worksheet } from 'exceljs';
import type { Cell } from '../../contracts/rows.ts';
import { isRealDay } from '../convert/date-text.ts';
import { type Field, fieldsOf, holdsDates, holdsNumbers } from '../convert/fields.ts';
import { MAX_CELL_LENGTH } from '../export/excel-limits.ts';
import { SPREADSHEET_DIGITS } from '../read/grid.ts';
import { titleKey } from '../read/header.ts';
import type { BadRow, UploadTarget } from '../upload-types.ts';
import { TEXT_FORMAT } from './column-formats.ts';
import { escapeCellText } from './escape.ts';
import { addHeading, fieldWorkbook } from './sheet-layout.ts';

/** Stands for a value that must not be uploaded again as it is. No column takes it. */
const NOT_AVAILABLE = '#N/A';
const TEXT_STYLE = { numFmt: TEXT_FORMAT };
/** A spreadsheet reads anything smaller as zero. */
const SMALLEST_NUMBER = 1e-307;
const CANONICAL_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
/** Spreadsheets have no dates before 1900, and disagree on its first months. */
const CANONICAL_DATE = /^(19(?!00)\d\d|[2-9]\d{3})-(\d\d)-(\d\d)$/;

function isTooLong(cell: Cell | undefined): boolean {
  return (cell?.length ?? 0) > MAX_CELL_LENGTH;
}

/**
 * Numbers and dates become typed cells, which no decimal mark or day order applies to. Whatever a
 * typed cell would change stays text.
 */
function valueOf(cell: Cell, { stored, readAs }: Field): CellValue {
  if (cell === null) return null;
  // A text that is too long for a cell is not cut, or uploading the workbook again would store only
  // its first part.
  if (isTooLong(cell)) return NOT_AVAILABLE;
  const code = stored.type === 'text' && readAs.type === 'integer';
  if (holdsNumbers(readAs) && !code && CANONICAL_NUMBER.test(cell)) {
    const digits = cell
      .replace(/(\.\d*?)0+$/, '$1')
      .replace(/\D/g, '')
      .replace(/^0+/, '');
    const isTooSmall = digits !== '' && Math.abs(Number(cell)) < SMALLEST_NUMBER;
    if (digits.length <= SPREADSHEET_DIGITS && !isTooSmall) return Number(cell);
  }
  const [, year, month, day] = (holdsDates(readAs) && CANONICAL_DATE.exec(cell)) || [];
  if (isRealDay(Number(year), Number(month), Number(day))) return new Date(cell);
  if (readAs.type === 'boolean' && /^(?:true|false)$/.test(cell)) return cell === 'true';
  return escapeCellText(cell);
}

/** A title of our own must not be taken for a mapped one when the workbook comes back. */
function unusedTitle(title: string, fields: Field[]): string {
  const taken = fields.some((field) => titleKey(field.title) === titleKey(title));
  return taken ? unusedTitle(`${title} (upload)`, fields) : title;
}

function reasonOf({ error, cells, misshapen }: BadRow, fields: Field[]): string {
  if (misshapen !== undefined) return `${error}. The row was: ${misshapen}`;
  const limit = MAX_CELL_LENGTH.toLocaleString('en-US');
  const leftOut = fields
    .filter((_, index) => isTooLong(cells[index]))
    .map(
      ({ title }) =>
        `${title} is left out, since a cell holds at most ${limit} characters: correct this row in the original file`,
    );
  return [error, ...leftOut].join('. ');
}

function addRow(sheet: Worksheet, fields: Field[], bad: BadRow): void {
  const { row, cells, misshapen } = bad;
  // A row that was refused as a whole is not laid out in columns, where its shifted values or
  // totals would look like valid data.
  const values = fields.map((field, index) =>
    misshapen === undefined ? valueOf(cells[index] ?? null, field) : NOT_AVAILABLE,
  );
  const added = sheet.addRow([...values, row, escapeCellText(reasonOf(bad, fields))]);
  values.forEach((value, index) => {
    // Editing a long number in a number cell would lose its last digits.
    if (typeof value === 'string' && /^-?[\d.]{16}|E\+/.test(value)) {
      added.getCell(index + 1).style = TEXT_STYLE;
    }
  });
  added.commit();
}

/** The refused rows with their reasons, laid out so that the workbook can be uploaded again. */
export async function rejectedWorkbook(target: UploadTarget, rows: BadRow[]): Promise<Buffer> {
  const fields = fieldsOf(target);
  return fieldWorkbook(fields, 'Rejected rows', (sheet) => {
    addHeading(sheet, fields.length + 1, unusedTitle('Original row', fields), 14);
    addHeading(sheet, fields.length + 2, unusedTitle('Reason', fields), 90);
    for (const row of rows) addRow(sheet, fields, row);
  });
}
