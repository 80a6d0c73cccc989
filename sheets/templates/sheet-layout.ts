import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import ExcelJS, { type DataValidation, type Workbook, type Worksheet } from 'exceljs';
import { cutText } from '../../contracts/shorten.ts';
import type { Form } from '../../contracts/tables.ts';
import type { CustomCheck } from '../../contracts/upload-rules.ts';
import { type Field, fieldsOf, isRequired } from '../convert/fields.ts';
import type { UploadTarget } from '../upload-types.ts';
import { dropDownOf, numberFormatOf, rangeCheckOf } from './column-formats.ts';
import { escapeCellText } from './escape.ts';

/** How far down the checks reach. A 10 MB file seldom has more rows. */
const LAST_CHECKED_ROW = 200_000;
/** Of the message that Excel shows for a value that fails a check. */
const MAX_ALERT_LENGTH = 250;

const TYPE_NOTES = {
  text: 'Text',
  integer: 'A whole number',
  decimal: 'A number',
  date: 'A date, such as 2025-03-04',
  datetime: 'A date and time, such as 2025-03-04 09:05:00',
  boolean: 'TRUE or FALSE',
};

const FORM_NOTES: Partial<Record<Form, string>> = {
  time: 'A time, such as 09:05',
  duration: 'A time, such as 09:05',
  interval: 'A length of time, such as 1:30:00 or 2 days',
  array: 'An array, such as {a,b}',
  range: 'A range, such as [1,5)',
};

/** exceljs has this member, and its types leave it out. */
interface WithValidations {
  dataValidations: { add(range: string, validation: DataValidation): void };
}

function customOf(field: Field): CustomCheck {
  const checks = field.rules.flatMap((rule) => (rule.type === 'custom' ? [rule.value] : []));
  return Object.assign({}, ...checks) as CustomCheck;
}

function noteOf(field: Field): string {
  const { type, scale, form } = field.readAs;
  const { min, max, oneOf, pattern, maxLength = field.stored.maxLength } = customOf(field);
  const email = field.rules.some((rule) => rule.type === 'dataType' && rule.value === 'email');
  const lines = [
    isRequired(field) ? 'Required' : 'Optional',
    email ? 'An email address' : ((form && FORM_NOTES[form]) ?? TYPE_NOTES[type]),
    type === 'decimal' && scale !== undefined && `At most ${scale} decimals`,
    min !== undefined && `Minimum: ${min}`,
    max !== undefined && `Maximum: ${max}`,
    maxLength !== undefined && `At most ${maxLength} characters`,
    oneOf && `One of: ${oneOf.slice(0, 20).join(', ')}${oneOf.length > 20 ? ', …' : ''}`,
    pattern && `Pattern: ${pattern}`,
  ];
  return escapeCellText(lines.filter(Boolean).join('\n'));
}

export function addHeading(sheet: Worksheet, position: number, title: string, width: number): void {
  sheet.getColumn(position).width = width;
  const cell = sheet.getCell(1, position);
  cell.value = escapeCellText(title);
  cell.style = {
    font: { bold: true, color: { argb: 'FFFFFFFF' } },
    fill: { type: 'pattern', pattern: 'solid', fgColor: { argb: 'FF1F3A5F' } },
  };
}

/** Adds a sheet with the fields' titles, formats, notes and checks. */
function addFieldSheet(book: Workbook, fields: Field[], name: string): Worksheet {
  const sheet = book.addWorksheet(name, { views: [{ state: 'frozen', ySplit: 1 }] });
  fields.forEach((field, index) => {
    const column = sheet.getColumn(index + 1);
    const custom = customOf(field);
    column.numFmt = numberFormatOf(field);
    addHeading(sheet, index + 1, field.title, Math.min(50, Math.max(20, field.title.length + 4)));
    sheet.getCell(1, index + 1).note = noteOf(field);
    const validation = dropDownOf(field, custom, book, index + 1) ?? rangeCheckOf(field, custom);
    if (!validation) return;
    (sheet as unknown as WithValidations).dataValidations.add(
      `${column.letter}2:${column.letter}${LAST_CHECKED_ROW}`,
      {
        ...validation,
        allowBlank: true,
        showErrorMessage: true,
        error: cutText(noteOf(field), MAX_ALERT_LENGTH),
      },
    );
  });
  return sheet;
}

/** Writes a workbook for these fields. Rows that `fill` commits are not kept in memory. */
export async function fieldWorkbook(
  fields: Field[],
  name: string,
  fill?: (sheet: Worksheet) => void,
): Promise<Buffer> {
  const stream = new PassThrough();
  const book = new ExcelJS.stream.xlsx.WorkbookWriter({
    stream,
    useStyles: true,
    useSharedStrings: true,
  });
  const sheet = addFieldSheet(book, fields, name);
  fill?.(sheet);
  const [bytes] = await Promise.all([buffer(stream), book.commit()]);
  return bytes;
}

/** An empty workbook to fill in and upload. */
export async function xlsxTemplate(target: UploadTarget): Promise<Buffer> {
  return fieldWorkbook(fieldsOf(target), 'Data');
}
