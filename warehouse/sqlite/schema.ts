import type { Table, TableColumn } from '../../contracts/tables.ts';
import { findByName } from '../names.ts';
import { sqliteCode, type Connection } from './connection.ts';
import { factsOf } from './types.ts';

interface Listed {
  name: string;
  type: string;
  /** 1 for a table WITHOUT ROWID. */
  wr: number;
  strict: number;
}

interface ColumnInfo {
  name: string;
  type: string;
  notnull: number;
  dflt_value: string | null;
  pk: number;
  hidden: number;
}

const LIST = `
  SELECT name, type, wr, strict FROM pragma_table_list
  WHERE schema = 'main' AND type <> 'shadow' AND name NOT GLOB 'sqlite_*' ORDER BY name`;
const COLUMNS = 'SELECT * FROM pragma_table_xinfo(?) WHERE hidden <> 1';

export function listTables(database: Connection): Table[] {
  return database
    .prepare<[], Listed>(LIST)
    .all()
    .flatMap((listed) => describe(database, listed) ?? []);
}

export function findTable(database: Connection, name: string): Table | undefined {
  const listed = findByName(database.prepare<[], Listed>(LIST).all(), name);
  return listed && describe(database, listed);
}

export function primaryKeyOf(database: Connection, table: string): string[] {
  return database
    .prepare<[string], string>('SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk')
    .pluck()
    .all(table);
}

function describe(database: Connection, { name, type, wr, strict }: Listed): Table | undefined {
  let infos: ColumnInfo[];
  try {
    infos = database.prepare<[string], ColumnInfo>(COLUMNS).all(name);
  } catch (error) {
    // A view over a dropped table must not hide the rest of the schema.
    if (sqliteCode(error) === 'SQLITE_ERROR') return undefined;
    throw error;
  }
  const hasSingleKey = !wr && infos.filter(({ pk }) => pk).length === 1;
  const columns = infos.map((info): TableColumn => {
    const isRowId = hasSingleKey && info.pk > 0 && /^integer$/i.test(info.type);
    return {
      name: info.name,
      ...factsOf(info.type, strict === 1),
      declaredType: info.type.toLowerCase(),
      nullable: !info.notnull && !info.pk,
      hasDefault: info.dflt_value !== null || isRowId,
      generated: info.hidden > 1,
    };
  });
  return { name, isView: type === 'view', columns };
}
