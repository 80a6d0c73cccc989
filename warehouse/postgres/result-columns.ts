import pg from 'pg';
import type { ResultColumn, ValueType } from '../../contracts/rows.ts';
import type { Client } from './connection.ts';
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

/** What a value of this column is cast to. Plain text is not, so that it can meet any column. */
export async function choiceTypeOf(
  client: Client,
  { dataTypeID }: pg.FieldDef,
): Promise<string | undefined> {
  if (dataTypeID === TYPE.TEXT || dataTypeID === TYPE.VARCHAR) return undefined;
  // It was read as a plain number, and `lc_monetary` may have another decimal mark.
  if (dataTypeID === TYPE.MONEY) return 'numeric::money';
  // With -1 it names the type of any length: `bpchar`, where `character` would cut to one letter.
  const { rows } = await client.query('SELECT pg_catalog.format_type($1, -1) AS name', [
    dataTypeID,
  ]);
  return rows[0].name;
}

const MONEY_ARRAY = 791;
/** A domain over `money` is reported as `money` itself. */
const CASTS = new Map<number, string>([
  [pg.types.builtins.MONEY, '::numeric'],
  [MONEY_ARRAY, '::numeric[]'],
]);

export function isMoney({ dataTypeID }: pg.FieldDef): boolean {
  return CASTS.has(dataTypeID);
}

/**
 * The same query, with its money as plain numbers. `lc_monetary` decides how money is printed, but
 * also how many of its stored digits are decimals, so it must stay as the database has it.
 */
export function withMoneyAsNumbers(sql: string, fields: readonly pg.FieldDef[]): string {
  const positions = fields.map((_, index) => `c${index}`);
  const outputs = fields.map(({ name, dataTypeID }, index) => {
    return `c${index}${CASTS.get(dataTypeID) ?? ''} AS ${pg.escapeIdentifier(name)}`;
  });
  return `SELECT ${outputs.join()} FROM (\n${sql}\n) AS report (${positions.join()})`;
}
