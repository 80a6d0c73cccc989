import mysql from 'mysql2';
import type { Table } from '../../contracts/tables.ts';
import { backtickName, findByName } from '../names.ts';
import { run, type Connection } from './connection.ts';
import { columnOf, type ColumnRow } from './types.ts';

/** A table with what a load needs to write SQL for it. */
export interface Relation extends Table {
  schema: string;
  ownName: string;
  /** Quoted, and with its schema. */
  path: string;
  engine: string;
  isTransactional: boolean;
  autoIncrement?: string;
}

interface TableRow extends Pick<Relation, 'name' | 'schema' | 'ownName' | 'engine'> {
  kind: string;
  transactions: string | null;
}

export async function listTables(connection: Connection): Promise<Table[]> {
  const where = 'table_schema = database()';
  return describe(connection, await listNames(connection, where), where);
}

/** Finds a table of the URL's database, or with `database.table` one of another. */
export async function findRelation(
  connection: Connection,
  name: string,
): Promise<Relation | undefined> {
  const schema = mysql.escape(name.split('.')[0]);
  const listed = await listNames(connection, `table_schema IN (database(), ${schema})`);
  const found =
    findByName(listed, name) ?? listed.find((row) => `${row.schema}.${row.ownName}` === name);
  if (!found) return undefined;
  const where = mysql.format('table_schema = ? AND table_name = ?', [found.schema, found.ownName]);
  return (await describe(connection, [found], where))[0];
}

function listNames(connection: Connection, where: string): Promise<TableRow[]> {
  return run(
    connection,
    `SELECT table_schema AS \`schema\`, table_name AS ownName, table_type AS kind,
      if(table_schema = database(), table_name, concat(table_schema, '.', table_name)) AS name,
      t.engine AS engine, e.transactions AS transactions
    FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = t.engine
    WHERE ${where} AND table_type <> 'SEQUENCE' ORDER BY name`,
  );
}

async function describe(
  connection: Connection,
  tables: TableRow[],
  where: string,
): Promise<Relation[]> {
  const all = await run<ColumnRow[]>(
    connection,
    `SELECT table_schema AS \`schema\`, table_name AS \`table\`, column_name AS name,
      data_type AS baseType, column_type AS declaredType, is_nullable AS nullable,
      column_default AS fallback, extra AS extra, character_maximum_length AS length,
      character_set_name AS charset,
      numeric_precision AS digits, coalesce(numeric_scale, datetime_precision) AS scale
    FROM information_schema.columns WHERE ${where} ORDER BY ordinal_position`,
  );
  return tables.map(({ kind, transactions, ...table }) => {
    const own = all.filter((row) => row.table === table.ownName && row.schema === table.schema);
    return {
      ...table,
      path: `${backtickName(table.schema)}.${backtickName(table.ownName)}`,
      isView: kind.includes('VIEW'),
      isTransactional: transactions === 'YES',
      autoIncrement: own.find(({ extra }) => extra.includes('auto_increment'))?.name,
      columns: own.map(columnOf),
    };
  });
}
