import { Refusal } from '../../contracts/errors.ts';
import type { TableColumn } from '../../contracts/tables.ts';
import type { ValidationRule } from '../../contracts/upload-rules.ts';
import type { UploadTarget } from '../upload-types.ts';

/** A mapped column, with everything that bears on its values. */
export interface Field {
  title: string;
  /** The database's column. */
  stored: TableColumn;
  /** How values are read: as the column's type, or for a text column as its `dataType` rule's. */
  readAs: TableColumn;
  rules: ValidationRule[];
}

export function readAs(column: TableColumn, rules: ValidationRule[]): TableColumn {
  const type = rules.find((rule) => rule.type === 'dataType')?.value;
  if (column.type !== 'text' || type === undefined || type === 'email') return column;
  return { ...column, type };
}

export function fieldsOf({ mapping, columns, rules }: UploadTarget): Field[] {
  return mapping.map(({ title, column: name }) => {
    const stored = columns.find((column) => column.name === name);
    if (!stored) {
      const message = `The table no longer has the column ${name}. Edit the upload configuration.`;
      throw new Refusal(409, 'unknown_column', message);
    }
    const own = rules.filter((rule) => rule.column === name);
    return { title, stored, readAs: readAs(stored, own), rules: own };
  });
}

export function holdsNumbers({ type }: TableColumn): boolean {
  return type === 'integer' || type === 'decimal';
}

export function holdsDates({ type }: TableColumn): boolean {
  return type === 'date' || type === 'datetime';
}

export function isRequired({ stored, rules }: Field): boolean {
  return rules.some((rule) => rule.type === 'required') || (!stored.nullable && !stored.hasDefault);
}
