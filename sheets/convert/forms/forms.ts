import type { TableColumn } from '../../../contracts/tables.ts';
import type { FormConverter, Reading } from '../reading.ts';
import { convertArray, convertMultirange, convertRange, convertRecord } from './containers.ts';
import { convertInterval } from './intervals.ts';
import { partConverter } from './parts.ts';
import { checkBytes, checkHstore, checkJson, checkSyntax } from './syntaxes.ts';
import { timeConverter } from './times.ts';

/** The patterns that split a value would run out of stack at several times this length. */
const LONGEST_LITERAL = 1_000_000;

function limited(convert: FormConverter): FormConverter {
  const tooLong = { reason: `is longer than ${LONGEST_LITERAL} characters` };
  return (text) => (text.length > LONGEST_LITERAL ? tooLong : convert(text));
}

/** Turns text into what its column's database cannot misread, or refuses it. */
export function formConverter(column: TableColumn, reading: Reading): FormConverter {
  const { form, declaredType } = column;
  const parts = (column.parts ?? []).map((part) => partConverter(part, reading, formConverter));
  switch (form) {
    case 'time':
    case 'duration':
      return timeConverter(column, reading);
    case 'interval':
      return (text) => convertInterval(text, column, reading);
    case 'array':
      return limited((text) => convertArray(text, parts));
    case 'range':
      return limited((text) => convertRange(text, parts));
    case 'multirange':
      return limited((text) => convertMultirange(text, parts));
    case 'record':
      return limited((text) => convertRecord(text, parts));
    case 'json':
      return checkJson;
    case 'hstore':
      return limited(checkHstore);
    case 'network':
    case 'macAddress':
    case 'coordinates':
    case 'lexemes':
      return (text) => checkSyntax(text, form);
    case 'unsupported':
      return () => ({ reason: `cannot be stored: uploads do not fill ${declaredType} columns` });
    case 'bytes':
    case 'escapedBytes':
    case undefined:
      return (text) => checkBytes(text, column);
    case 'padded':
    case 'bits':
    case 'printed':
      return (text) => text;
  }
}
