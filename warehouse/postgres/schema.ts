import type { Table } from '../../contracts/tables.ts';
import { findByName } from '../names.ts';
import type { Client } from './connection.ts';
import { readCatalog } from './type-catalog.ts';
import { castOf, factsOf } from './types.ts';

/** A table with what a load needs to write SQL for it. */
export interface Relation extends Table {
  id: number;
  /** Quoted, and with its schema. */
  path: string;
  /** By column: the casts, joined by `::`, that turn canonical text into its type and never cut it. */
  casts: Map<string, string>;
}

type Listed = Omit<Relation, 'columns' | 'casts'>;

interface ColumnRow {
  tableId: number;
  name: string;
  declaredType: string;
  typeId: number;
  modifier: number;
  nullable: boolean;
  hasDefault: boolean;
  generated: boolean;
}

const TABLES = `
  SELECT c.oid AS id, format('%I.%I', nspname, relname) AS path, relkind IN ('v', 'm') AS "isView",
    CASE WHEN nspname = current_schema() THEN '' ELSE nspname || '.' END || relname AS name,
    nspname || '.' || relname AS "fullName", relispartition AS "isPartition"
  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND nspname !~ '^(pg_|information_schema$)'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, $1)
  ORDER BY name`;

/** The recursion follows domains down to their base types. */
const COLUMNS = `
  WITH RECURSIVE resolved AS (
    SELECT attrelid, attnum, atttypid AS base, atttypmod AS modifier, attnotnull AS required,
      atthasdef OR attidentity <> '' AS filled
    FROM pg_attribute WHERE attrelid = ANY($1::oid[]) AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT attrelid, attnum, typbasetype, greatest(modifier, typtypmod), required OR typnotnull,
      filled OR typdefault IS NOT NULL
    FROM resolved JOIN pg_type t ON t.oid = base AND typtype = 'd'
  )
  SELECT attrelid AS "tableId", attname AS name, format_type(atttypid, atttypmod) AS "declaredType",
    base AS "typeId", modifier, NOT required AS nullable,
    filled AS "hasDefault", attgenerated <> '' OR attidentity = 'a' AS generated
  FROM resolved JOIN pg_attribute USING (attrelid, attnum)
    JOIN pg_type t ON t.oid = base AND typtype <> 'd'
  ORDER BY attrelid, attnum`;

type TableRow = Listed & { fullName: string; isPartition: boolean };

export async function listTables(client: Client): Promise<Table[]> {
  const { rows } = await client.query<TableRow>(TABLES, ['SELECT']);
  const wholeTables = rows.filter(({ isPartition }) => !isPartition);
  return describe(client, wholeTables);
}

export async function findRelation(client: Client, name: string): Promise<Relation | undefined> {
  const { rows } = await client.query<TableRow>(TABLES, ['SELECT, INSERT']);
  const listed = findByName(rows, name) ?? rows.find(({ fullName }) => fullName === name);
  return listed && (await describe(client, [listed]))[0];
}

async function describe(client: Client, listed: Listed[]): Promise<Relation[]> {
  const relations = new Map<number, Relation>(
    listed.map((table) => [table.id, { ...table, columns: [], casts: new Map() }]),
  );
  const { rows } = await client.query<ColumnRow>(COLUMNS, [[...relations.keys()]]);
  const catalog = await readCatalog(client, new Set(rows.map(({ typeId }) => typeId)));
  for (const { tableId, typeId, modifier, ...column } of rows) {
    const facts = factsOf(catalog, { id: typeId, modifier }, column.name);
    relations.get(tableId)?.columns.push({ ...column, ...facts });
    relations.get(tableId)?.casts.set(column.name, castOf(catalog, typeId, facts));
  }
  return [...relations.values()];
}
