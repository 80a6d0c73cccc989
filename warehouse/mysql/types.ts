import type { TableColumn } from '../../contracts/tables.ts';
import { integerRange } from '../integer-range.ts';

/** A row of `information_schema.columns`. */
export interface ColumnRow {
  schema: string;
  table: string;
  name: string;
  baseType: string;
  declaredType: string;
  nullable: string;
  fallback: string | null;
  extra: string;
  length: string | null;
  digits: string | null;
  scale: string | null;
}

const INTEGER_BITS: Record<string, number> = {
  tinyint: 8,
  smallint: 16,
  mediumint: 24,
  int: 32,
  bigint: 64,
};

export function columnOf(row: ColumnRow): TableColumn {
  return {
    name: row.name,
    ...factsOf(row),
    declaredType: row.declaredType,
    nullable: row.nullable === 'YES',
    // MariaDB spells the lack of a default as the word NULL.
    hasDefault: (row.fallback ?? 'NULL') !== 'NULL' || row.extra.includes('auto_increment'),
    generated: /(VIRTUAL|STORED) GENERATED/.test(row.extra),
  };
}

function factsOf(row: ColumnRow): Partial<TableColumn> & Pick<TableColumn, 'type'> {
  const { baseType, declaredType } = row;
  const [precision, scale] = [Number(row.digits), Number(row.scale)];
  const bits = baseType === 'bit' ? precision : INTEGER_BITS[baseType];
  if (/^(tinyint|bit)\(1\)/.test(declaredType)) return { type: 'boolean' };
  if (bits) return { type: 'integer', ...integerRange(bits, /unsigned|^bit/.test(declaredType)) };
  switch (baseType) {
    case 'year':
      return { type: 'integer', min: '1901', max: '2155' };
    case 'decimal':
      return { type: 'decimal', precision, scale };
    case 'float':
    case 'double': {
      const significantDigits = baseType === 'float' ? 6 : 15;
      return {
        type: 'decimal',
        significantDigits,
        ...(row.scale !== null && { precision, scale }),
      };
    }
    case 'date':
      return { type: 'date' };
    case 'datetime':
      return { type: 'datetime', scale };
    case 'timestamp':
      return { type: 'datetime', scale, zoned: true };
    case 'char':
    case 'varchar':
      return { type: 'text', maxLength: Number(row.length) };
    default:
      return { type: 'text' };
  }
}
