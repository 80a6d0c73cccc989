import { z } from 'zod';
import { valueType } from './rows.ts';

export const dialect = z.enum(['sqlite', 'postgres', 'mysql']);
export type Dialect = z.infer<typeof dialect>;

/** A warehouse column, with all that an upload must check before the database could round or cut. */
const tableColumn = z.object({
  name: z.string(),
  type: valueType,
  /** The type as the database spells it, such as `numeric(8,2)`. */
  declaredType: z.string(),
  nullable: z.boolean(),
  hasDefault: z.boolean(),
  /** The database computes it, so no upload can set it. */
  generated: z.boolean(),
  /** Text: the most characters that fit. */
  maxLength: z.number().int().optional(),
  /** Decimal: total digits. */
  precision: z.number().int().optional(),
  /** Decimal: digits after the mark. Times: digits of a second's fraction. */
  scale: z.number().int().optional(),
  /** The most significant digits that survive, where the number is stored as a float. */
  significantDigits: z.number().int().optional(),
  /** Integer, and money: the range that fits. */
  min: z.string().optional(),
  max: z.string().optional(),
  /** Times: the column knows of zones, so a value may carry an offset. */
  zoned: z.boolean().optional(),
});

/** How a value is written, where the column takes only some of the values of its `type`. */
export type Form =
  /** Text whose trailing spaces the database adds or drops. */
  | 'padded'
  /** Hex digits, or text that stands for its UTF-8 bytes. PostgreSQL reads escapes in that text. */
  | 'bytes'
  | 'escapedBytes'
  /** A whole number that could also be written as its bits. */
  | 'bits'
  | 'time'
  /** A time of day, or a count of hours that may be negative. */
  | 'duration'
  | 'interval'
  /** These two keep only one value of a key. */
  | 'json'
  | 'hstore'
  | 'network'
  | 'macAddress'
  | 'coordinates'
  | 'lexemes'
  /** These four hold the values that `parts` describes. */
  | 'array'
  | 'range'
  | 'multirange'
  | 'record'
  /** The load stores it only if the database would give back the same text. */
  | 'printed'
  | 'unsupported';

export const INTERVAL_UNITS = ['year', 'month', 'day', 'hour', 'minute', 'second'] as const;
export type IntervalUnit = (typeof INTERVAL_UNITS)[number];

/** The members beyond the schema's are for uploads, and the API does not show them. */
export interface TableColumn extends z.infer<typeof tableColumn> {
  form?: Form;
  /** The element of an array or a multirange, the bound of a range, or the fields of a record. */
  parts?: TableColumn[];
  minBytes?: number;
  maxBytes?: number;
  /** Decimal: the size of the float that it is. */
  floatBits?: 32 | 64;
  /** Decimal: the sign that the database shows with every amount. */
  currency?: string;
  /** Interval: the fields that it is declared with, the largest first. */
  units?: IntervalUnit[];
}

/** What a type lets a column hold. */
export type TypeFacts = Omit<
  TableColumn,
  'name' | 'declaredType' | 'nullable' | 'hasDefault' | 'generated'
>;

/** The hex digits of bytes that are written as reports show them: `\x00ff`. */
export function hexOf(text: string): string | undefined {
  return text.length % 2 === 0 ? /^\\x([\da-fA-F]*)$/.exec(text)?.[1] : undefined;
}

export const table = z.object({
  /** `schema.table` for a table outside the default schema. */
  name: z.string(),
  isView: z.boolean(),
  columns: z.array(tableColumn),
});
export interface Table extends z.infer<typeof table> {
  columns: TableColumn[];
}
