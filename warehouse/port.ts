import type { Limits } from '../contracts/limits.ts';
import type { Cell, RowStream } from '../contracts/rows.ts';
import type { Dialect, Table } from '../contracts/tables.ts';
import type { DataType, UploadMode } from '../contracts/upload-rules.ts';

/** Plain JSON, so that a child process can open the same warehouse. */
export type WarehouseConfig = ServerConfig | { sqliteFile: string };

export interface ServerConfig {
  /** `postgres://…` or `mysql://…`. A URL never selects SQLite. */
  url: string;
  /** The account for `load`, `createTable` and `table`. Defaults to `url`. */
  uploadUrl?: string;
  /** The operator's settings may name certificate files on this machine; an admin's URL may not. */
  mayReadFiles?: boolean;
}

/** A placeholder's value in canonical text: `-8.25`, `2026-03-04`. */
export interface QueryValue {
  /** A `choice` is text that takes the type of what it is compared with, such as an integer or an enum. */
  type: 'text' | 'number' | 'date' | 'boolean' | 'choice';
  value: string | null;
  /** With a value that a query of choices gave: its column's `sqlType`, if that has one. */
  sqlType?: string;
}

/** For `IN (:name)`, where each value is bound on its own, and `:name IS NULL`. Empty, it is NULL. */
export interface QueryList extends Omit<QueryValue, 'value'> {
  list: readonly string[];
}

export type QueryLimits = Pick<Limits, 'maxQuerySeconds' | 'maxQueryRows' | 'maxResultBytes'> & {
  /** What has set `maxResultBytes`, if the setting has not. */
  resultLimitOrigin?: string;
};

export interface QueryRequest {
  sql: string;
  /** By placeholder name, without the colon. Those that the query does not use are ignored. */
  values: Record<string, QueryValue | QueryList>;
  /** An IANA name. Zoned timestamps come out in it. */
  timeZone: string;
  limits: QueryLimits;
  /** Stops the query in the database, and frees its connection even if nobody reads the chunks. */
  signal?: AbortSignal;
  /** Ends the result quietly after this many rows, as a preview wants. */
  firstRows?: number;
  /**
   * The first column's values will be bound again, and must then find their own rows. A column
   * whose values would not is refused.
   */
  forChoices?: boolean;
}

/** What the queries of one snapshot have in common. */
export type QuerySettings = Omit<QueryRequest, 'sql'>;

export interface QueriesRequest extends QuerySettings {
  sqls: string[];
}

export interface NewColumn {
  name: string;
  type: DataType;
  nullable: boolean;
}

export interface LoadRow {
  /** The file's own row number. */
  row: number;
  /** Canonical text in the order of `columns`, already checked against each `TableColumn`. */
  cells: readonly Cell[];
}

export interface LoadRequest {
  table: string;
  columns: readonly string[];
  rows: readonly LoadRow[];
  /** `replace` is always all or nothing. */
  mode: UploadMode;
  /** Among `columns`. Needed by `upsert`; without any, `replace` deletes every row. */
  keyColumns: readonly string[];
  allOrNothing?: boolean;
  /** Does everything, constraints included, and then rolls back. */
  dryRun?: boolean;
  /** Reads and locks the rows to be changed or deleted, to give the result's `fingerprint`. */
  withFingerprint?: boolean;
  /** The caller refused other rows of the file, so an all-or-nothing load must roll back. */
  othersRefused?: boolean;
  /** How a value without an offset is read into a zoned column. Defaults to UTC. */
  timeZone?: string;
  /** Is told what a commit would make true. The commit waits for it, and is dropped if it throws. */
  beforeCommit?(result: LoadResult): Promise<void>;
}

export interface RefusedRow {
  row: number;
  message: string;
}

/** When `committed` is false nothing changed, and the counts say what would have. */
export interface LoadResult {
  committed: boolean;
  inserted: number;
  updated: number;
  deleted: number;
  /** The first rows that `replace` deletes, in the order of `columns`. Long cells are shortened. */
  deletedSample: Cell[][];
  /** In the file's order. */
  refused: RefusedRow[];
  /** Equal for two loads of a file that change or delete equal rows. It is not keyed: never show it. */
  fingerprint?: string;
}

export interface Probe {
  /** The product and its version, such as `PostgreSQL 15.8`. */
  version: string;
  sizeBytes: number;
}

/** One of the users' databases. Every method throws `Unavailable` if it cannot be reached. */
export interface Warehouse {
  readonly dialect: Dialect;
  /**
   * Runs one statement, read-only. Both the promise and the chunks can throw `QueryError`. The
   * connection is freed when the chunks end, throw or are left early, and by the signal or deadline.
   */
  query(request: QueryRequest): Promise<RowStream>;
  /**
   * Runs statements as `query` does, in order and on one snapshot of the database. Read each result
   * to its end before asking for the next. A statement's error comes in its own turn, and ends them
   * all. The limits count over all of them together, and `firstRows` applies to each.
   */
  queries(request: QueriesRequest): AsyncIterable<RowStream>;
  /** The tables and views that reports can read. */
  tables(): Promise<Table[]>;
  /** A table as uploads see it. The exact name wins; otherwise case is ignored. */
  table(name: string): Promise<Table | undefined>;
  /** `keyColumns` become the primary key, so pass none for `replace`. Throws `LoadError`. */
  createTable(
    name: string,
    columns: readonly NewColumn[],
    keyColumns: readonly string[],
  ): Promise<void>;
  /** One transaction. Throws `LoadError` when nothing was stored, or `OutcomeUnknown`. */
  load(request: LoadRequest): Promise<LoadResult>;
  /** Warnings about what the report account may do beyond reading. */
  inspectAccount(): Promise<string[]>;
  probe(): Promise<Probe>;
  /** Cancels running queries and frees every connection and child process. */
  close(): Promise<void>;
}
