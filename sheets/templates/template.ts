import type { TableColumn } from '../../contracts/tables.ts';
import type { MappedColumn, ValidationRule } from '../../contracts/upload-rules.ts';
import { fieldsOf } from '../convert/fields.ts';
import { fieldWorkbook } from './sheet-layout.ts';

function csvTitle(title: string): string {
  const guarded = /^[=+\-@\t\r]/.test(title) ? `'${title}` : title;
  return /[",;|\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** The header alone: an example row would be uploaded along with the real ones. */
export function csvTemplate(mapping: MappedColumn[]): Buffer {
  return Buffer.from(`\ufeff${mapping.map(({ title }) => csvTitle(title)).join(',')}\r\n`);
}

export async function xlsxTemplate(
  mapping: MappedColumn[],
  rules: ValidationRule[],
  columns: TableColumn[],
): Promise<Buffer> {
  return fieldWorkbook(fieldsOf({ mapping, rules, columns }), 'Data');
}
