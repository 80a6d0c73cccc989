import pg from 'pg';
import type { ResultColumn, ValueType } from '../../contracts/rows.ts';
import { numericFacts } from './types.ts';

const TYPE = pg.types.builtins;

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
  const scale = dataTypeID === TYPE.NUMERIC ? numericFacts(dataTypeModifier).scale : undefined;
  return scale === undefined || scale < 0 ? { name, type } : { name, type, scale };
}
