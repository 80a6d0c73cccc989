import type { ValueType } from '../contracts/rows.ts';
import type { Dialect } from '../contracts/tables.ts';
import { LoadError } from './errors.ts';
import { QUOTE } from './names.ts';
import type { NewColumn } from './port.ts';

const COMMON = { text: 'text', integer: 'bigint', date: 'date', boolean: 'boolean' };
const TYPES: Record<Dialect, Record<ValueType, string>> = {
  sqlite: { ...COMMON, decimal: 'numeric', datetime: 'datetime' },
  postgres: { ...COMMON, decimal: 'numeric', datetime: 'timestamp' },
  mysql: { ...COMMON, text: 'longtext', decimal: 'decimal(38,10)', datetime: 'datetime(6)' },
};
/** PostgreSQL would silently cut a longer name. */
const MAX_NAME_BYTES = 63;
/** InnoDB indexes at most 3,072 bytes, and a character takes up to four. */
const MYSQL_KEY_CHARACTERS = 700;

export function createTableSql(
  dialect: Dialect,
  name: string,
  columns: readonly NewColumn[],
  keyColumns: readonly string[],
): string {
  const quote = QUOTE[dialect];
  const path = dialect === 'sqlite' ? [name] : name.split('.');
  [...path, ...columns.map((column) => column.name)].forEach(checkName);

  const lines = columns.map((column) => {
    const isKey = keyColumns.includes(column.name);
    const type = column.type === 'email' ? 'text' : column.type;
    const keyLength = Math.min(255, Math.floor(MYSQL_KEY_CHARACTERS / keyColumns.length));
    const declared =
      dialect === 'mysql' && isKey && type === 'text'
        ? `varchar(${keyLength}) COLLATE utf8mb4_bin`
        : TYPES[dialect][type];
    return `${quote(column.name)} ${declared}${column.nullable && !isKey ? '' : ' NOT NULL'}`;
  });
  if (keyColumns.length) lines.push(`PRIMARY KEY (${keyColumns.map(quote).join(', ')})`);

  const options = dialect === 'mysql' ? ' ENGINE=InnoDB DEFAULT CHARSET=utf8mb4' : '';
  return `CREATE TABLE ${path.map(quote).join('.')} (${lines.join(', ')})${options}`;
}

function checkName(name: string): void {
  if (!name || name.includes('\0') || Buffer.byteLength(name) > MAX_NAME_BYTES) {
    throw new LoadError(
      `"${name}" cannot be a name: it must be 1 to ${MAX_NAME_BYTES} bytes of text`,
    );
  }
}
