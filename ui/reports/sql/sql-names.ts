import type { Dialect } from '../../../contracts/tables.ts';

/** Reserved words that people give to tables and columns. Left bare, `user` is the account's name. */
const RESERVED = new Set(
  `all case check column current_date current_time current_timestamp current_user default desc end
   from group index interval key limit offset order range rank references row rows select table to
   user values when where window`.split(/\s+/),
);

/** A column's name as it must be written in a query. */
export function columnSql(name: string, dialect: Dialect): string {
  const plain = dialect === 'postgres' ? /^[a-z_][a-z\d_]*$/ : /^[a-z_]\w*$/i;
  if (plain.test(name) && !RESERVED.has(name.toLowerCase())) return name;
  const quote = dialect === 'mysql' ? '`' : '"';
  return quote + name.replaceAll(quote, quote + quote) + quote;
}

export function tableSql(name: string, dialect: Dialect): string {
  const parts = dialect === 'postgres' ? name.split('.') : [name];
  return parts.map((part) => columnSql(part, dialect)).join('.');
}
