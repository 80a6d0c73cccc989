import pg from 'pg';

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
