import type { TableColumn } from '../../contracts/tables.ts';
import type { MappedColumn, ValidationRule } from '../../contracts/upload-rules.ts';
import { fieldsOf } from '../convert/fields.ts';
import { fieldWorkbook } from './sheet-layout.ts';

export async function xlsxTemplate(
  mapping: MappedColumn[],
  rules: ValidationRule[],
  columns: TableColumn[],
): Promise<Buffer> {
  return fieldWorkbook(fieldsOf({ mapping, rules, columns }), 'Data');
}
