import type { TableColumn } from '../contracts/tables.ts';

const TYPES: Record<string, (size?: number, scale?: number) => Partial<TableColumn>> = {
  text: () => ({ type: 'text' }),
  varchar: (maxLength) => ({ type: 'text', maxLength }),
  integer: () => ({ type: 'integer', min: '-2147483648', max: '2147483647' }),
  bigint: () => ({ type: 'integer', min: '-9223372036854775808', max: '9223372036854775807' }),
  year: () => ({ type: 'integer', min: '1901', max: '2155' }),
  numeric: (precision, scale) => ({ type: 'decimal', precision, scale }),
  // As SQLite keeps it: in a float.
  decimal: (precision, scale) => ({ type: 'decimal', precision, scale, significantDigits: 15 }),
  double: () => ({ type: 'decimal', significantDigits: 15, floatBits: 64 }),
  money: () => ({ type: 'decimal', scale: 2, currency: '$' }),
  date: () => ({ type: 'date' }),
  timestamp: (scale = 6) => ({ type: 'datetime', scale }),
  timestamptz: (scale = 6) => ({ type: 'datetime', scale, zoned: true }),
  boolean: () => ({ type: 'boolean' }),
};

/** What the warehouse reports for a column of this SQL type. */
export function columnOf(name: string, sql: string) {
  const [declaredType, type, size, scale] = /^(\w+)(?:\((\d+)(?:,(\d+))?\))?/.exec(sql);
  const sizes = [size, scale].map((digits) => digits && Number(digits));
  const nullable = !/not null|primary key/.test(sql);
  return {
    name,
    declaredType,
    nullable,
    hasDefault: false,
    generated: false,
    ...TYPES[type](...sizes),
  };
}
