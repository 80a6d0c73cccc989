import type { Cell } from '../../contracts/rows.ts';
import type { Table, TableColumn } from '../../contracts/tables.ts';
import { LoadError } from '../errors.ts';
import { findByName } from '../names.ts';
import type { LoadRequest, LoadRow, RefusedRow } from '../port.ts';

export const SAMPLE_ROWS = 20;
/** How long a load waits for another writer. */
export const LOCK_WAIT_SECONDS = 120;
/** The hex digits of SHA-256 that make a row's hash: as many as fit a signed 64-bit integer. */
export const HASH_DIGITS = 15;

/** A column that a load fills. `index` is its place in each row's cells. */
export interface TargetColumn extends TableColumn {
  index: number;
}

export interface Target {
  columns: TargetColumn[];
  /** Empty in `insert` mode. */
  keys: TargetColumn[];
}

export interface Written {
  inserted: number;
  updated: number;
  /** `missingParent` marks a foreign key that a later row of the file may yet satisfy. */
  refused: (RefusedRow & { missingParent?: boolean })[];
}

export interface Removed {
  deleted: number;
  deletedSample: Cell[][];
}

/** By the number of a file's row: the sum of the hashes of the table's rows that it matches. */
export type RowHashes = Map<number, bigint>;

/** One open transaction on one table. Its errors are `LoadError` or `Unavailable`. */
export interface LoadSession {
  target: Target;
  /** Whether the column's type and collation take these two texts for one value. */
  isSameValue(column: TargetColumn, first: string, second: string): Promise<boolean>;
  /** The other tables that a delete from this one would change. */
  cascades(): Promise<string[]>;
  /**
   * Locks the rows that share a key with one of these, or every row if there is no key, and hashes
   * all their columns that the account can read.
   */
  hashMatches(rows: readonly LoadRow[]): Promise<RowHashes>;
  /** Deletes the rows that share a key with one of these, or every row if there is no key. */
  remove(rows: readonly LoadRow[]): Promise<Removed>;
  /** Inserts the rows, or in `upsert` mode updates those whose key is there. */
  write(rows: readonly LoadRow[]): Promise<Written>;
  commit(): Promise<void>;
  /** Rolls back whatever was not committed. */
  close(): Promise<void>;
}

export function requireTable<T extends Table>(table: T | undefined, name: string): T {
  if (!table)
    throw new LoadError(`The table ${name} does not exist, or this account cannot see it`);
  if (table.isView) throw new LoadError(`${table.name} is a view. Uploads need a table`);
  return table;
}

export function targetOf(table: Table, request: LoadRequest): Target {
  const columns = request.columns.map((name, index) => {
    const column = findByName(table.columns, name);
    if (!column) throw new LoadError(`The table ${table.name} has no column ${name}`);
    if (column.generated) throw new LoadError(`The database computes ${name}, so it cannot be set`);
    return { ...column, index };
  });
  if (new Set(columns.map(({ name }) => name)).size < columns.length) {
    throw new LoadError('A column is mapped more than once');
  }

  const keys = (request.mode === 'insert' ? [] : request.keyColumns).map((name) => {
    const key = findByName(columns, name);
    if (!key) throw new LoadError(`The key column ${name} is not among the uploaded columns`);
    return key;
  });
  if (request.mode === 'upsert' && !keys.length) throw new LoadError('Upsert needs a key column');
  return { columns, keys };
}

/** An empty cell here takes the default in a new row, and leaves an updated row's value alone. */
export function fillsItself(column: TableColumn): boolean {
  return !column.nullable && column.hasDefault;
}

/** The columns that an INSERT of this row names. */
export function givenColumns({ columns }: Target, { cells }: LoadRow): TargetColumn[] {
  return columns.filter((column) => cells[column.index] !== null || !fillsItself(column));
}
