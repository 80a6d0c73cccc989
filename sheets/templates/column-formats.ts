import type { DataValidation, Workbook } from 'exceljs';
import type { CustomCheck } from '../../contracts/upload-rules.ts';
import { type Field, holdsNumbers } from '../convert/fields.ts';
import { MAX_CELL_LENGTH } from '../export/excel-limits.ts';
import { SPREADSHEET_DIGITS } from '../read/grid.ts';
import { escapeCellText } from './escape.ts';

export const TEXT_FORMAT = '@';
const CHOICES_SHEET = 'Choices';

/** Text columns get the text format, in which a spreadsheet keeps 00501 and long numbers as typed. */
export function numberFormatOf({ stored, readAs }: Field): string {
  switch (readAs.type) {
    case 'text':
      return TEXT_FORMAT;
    case 'integer':
      return stored.type === 'text' ? TEXT_FORMAT : '0';
    case 'decimal': {
      const scale = Math.min(readAs.scale ?? 0, SPREADSHEET_DIGITS);
      return scale > 0 ? `0.${'0'.repeat(scale)}####` : 'General';
    }
    case 'date':
      return 'yyyy-mm-dd';
    case 'datetime':
      return 'yyyy-mm-dd hh:mm:ss';
    case 'boolean':
      return 'General';
  }
}

/** Choices go on a hidden sheet, since an inline list can hold neither commas nor 256 characters. */
export function dropDownOf(
  field: Field,
  { oneOf }: CustomCheck,
  book: Workbook,
  position: number,
): DataValidation | undefined {
  if (!oneOf) {
    return field.readAs.type === 'boolean'
      ? { type: 'list', formulae: ['"TRUE,FALSE"'] }
      : undefined;
  }
  const choices = oneOf.filter((choice) => String(choice).length <= MAX_CELL_LENGTH);
  if (choices.length === 0) return undefined;
  const sheet =
    book.getWorksheet(CHOICES_SHEET) ?? book.addWorksheet(CHOICES_SHEET, { state: 'hidden' });
  const numeric = holdsNumbers(field.stored);
  choices.forEach((choice, index) => {
    const asNumber = numeric && String(Number(choice)) === String(choice);
    sheet.getCell(index + 1, position).value = asNumber
      ? Number(choice)
      : escapeCellText(String(choice));
  });
  const { letter } = sheet.getColumn(position);
  return { type: 'list', formulae: [`${CHOICES_SHEET}!$${letter}$1:$${letter}$${choices.length}`] };
}

export function rangeCheckOf({ stored }: Field, custom: CustomCheck): DataValidation | undefined {
  const { min, max, maxLength = stored.maxLength } = custom;
  if (stored.type === 'text' && maxLength !== undefined) {
    return { type: 'textLength', operator: 'lessThanOrEqual', formulae: [maxLength] };
  }
  const bounds = [min, max].filter((bound) => bound !== undefined);
  const oneSided = min === undefined ? 'lessThanOrEqual' : 'greaterThanOrEqual';
  const operator = bounds.length === 2 ? 'between' : oneSided;
  if (bounds.length === 0) return undefined;
  if (stored.type === 'date') {
    const formulae = bounds.map((bound) => new Date(String(bound).slice(0, 10)));
    return { type: 'date', operator, formulae };
  }
  return holdsNumbers(stored)
    ? { type: 'decimal', operator, formulae: bounds.map(Number) }
    : undefined;
}
