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
  /** Decimal: digits after the mark. Datetime: digits of a second's fraction. */
  scale: z.number().int().optional(),
  /** The most significant digits that survive, where the number is stored as a float. */
  significantDigits: z.number().int().optional(),
  /** Integer: the range that fits. */
  min: z.string().optional(),
  max: z.string().optional(),
  /** Datetime: the column holds instants, so a value may carry an offset. */
  zoned: z.boolean().optional(),
});
export type TableColumn = z.infer<typeof tableColumn>;

export const table = z.object({
  /** `schema.table` for a table outside the default schema. */
  name: z.string(),
  isView: z.boolean(),
  columns: z.array(tableColumn),
});
export type Table = z.infer<typeof table>;
