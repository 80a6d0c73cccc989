import pg from 'pg';
import type { ResultColumn, ValueType } from '../../contracts/rows.ts';

const TYPE = pg.types.builtins;
/** A type modifier counts the four bytes of a value's header. */
const HEADER = 4;

/** Every other type is read as the text that PostgreSQL prints. */
const VALUE_TYPES = new Map<number, ValueType>([
  [TYPE.BOOL, 'boolean'],
  [TYPE.INT2, 'integer'],
  [TYPE.INT4, 'integer'],
  [TYPE.INT8, 'integer'],
  [TYPE.FLOAT4, 'decimal'],
  [TYPE.FLOAT8, 'decimal'],
  [TYPE.NUMERIC, 'decimal'],
  [TYPE.DATE, 'date'],
  [TYPE.TIMESTAMP, 'datetime'],
  [TYPE.TIMESTAMPTZ, 'datetime'],
]);

export function resultColumnOf({ name, dataTypeID, dataTypeModifier }: pg.FieldDef): ResultColumn {
  const type = VALUE_TYPES.get(dataTypeID) ?? 'text';
  if (dataTypeID !== TYPE.NUMERIC || dataTypeModifier < 0) return { name, type };
  // The scale is the low eleven bits, of which the highest is its sign.
  const scale = (dataTypeModifier - HEADER) & 0x7ff;
  return scale < 0x400 ? { name, type, scale } : { name, type };
}
