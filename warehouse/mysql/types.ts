import type { TableColumn, TypeFacts } from '../../contracts/tables.ts';
import { floatFacts, integerRange } from '../number-types.ts';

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
  charset: string | null;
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

/**
 * Types that either store a text unchanged or refuse it. Enums and sets are checked by
 * `unknownLabels`.
 */
const PASSED_ON = ['longtext', 'enum', 'set', 'uuid', 'inet4', 'inet6'];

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

function factsOf(row: ColumnRow): TypeFacts {
  const { baseType, declaredType } = row;
  const [precision, scale, length] = [Number(row.digits), Number(row.scale), Number(row.length)];
  const bits = INTEGER_BITS[baseType];
  if (/^(tinyint|bit)\(1\)/.test(declaredType)) return { type: 'boolean' };
  if (bits) return { type: 'integer', ...integerRange(bits, declaredType.includes('unsigned')) };
  switch (baseType) {
    case 'bit':
      return { type: 'integer', form: 'bits', ...integerRange(precision, true) };
    case 'year':
      return declaredType === 'year(2)'
        ? { type: 'integer', min: '1970', max: '2069' }
        : { type: 'integer', min: '1901', max: '2155' };
    case 'decimal':
      return { type: 'decimal', precision, scale };
    case 'float':
    case 'double':
      return {
        ...floatFacts(baseType === 'float' ? 32 : 64),
        ...(row.scale !== null && { precision, scale }),
      };
    case 'date':
      return { type: 'date' };
    case 'datetime':
      return { type: 'datetime', scale };
    case 'timestamp':
      return { type: 'datetime', scale, zoned: true };
    case 'time':
      return { type: 'text', form: 'duration', scale };
    case 'char':
      return { type: 'text', form: 'padded', maxLength: length };
    case 'varchar':
      return { type: 'text', maxLength: length };
    case 'tinytext':
    case 'text':
    case 'mediumtext':
      // Even in strict mode, spaces past the end are cut. These lengths count bytes.
      return { type: 'text', ...(row.charset?.startsWith('utf8') && { maxBytes: length }) };
    case 'binary':
      return { type: 'text', form: 'bytes', minBytes: length, maxBytes: length };
    case 'varbinary':
    case 'tinyblob':
    case 'blob':
    case 'mediumblob':
    case 'longblob':
      return { type: 'text', form: 'bytes', maxBytes: length };
    case 'json':
      return { type: 'text', form: 'json' };
    default:
      return PASSED_ON.includes(baseType)
        ? { type: 'text' }
        : { type: 'text', form: 'unsupported' };
  }
}
