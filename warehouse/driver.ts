import type { RowStream } from '../contracts/rows.ts';
import type { LoadSession } from './load/session.ts';
import type { LoadRequest, QueryRequest, Warehouse } from './port.ts';

/** The lifetime of one query, however it ends. */
export interface QueryScope {
  /** Registers the step that frees a resource. If the query is already over, frees it and throws. */
  onEnd(release: () => Promise<void> | void): void;
}

/** What a dialect supplies. Limits, cancelling and the rules of a load are shared. */
export interface Driver extends Pick<Warehouse, 'dialect' | 'inspectAccount' | 'probe'> {
  /** A driver's tables may have further fields, which go no further than `openWarehouse`. */
  tables: Warehouse['tables'];
  table: Warehouse['table'];
  /** Runs a statement with the upload account, and commits it. Throws `LoadError`. */
  execute(sql: string): Promise<unknown>;
  startQuery(request: QueryRequest, scope: QueryScope): Promise<RowStream>;
  beginLoad(request: LoadRequest): Promise<LoadSession>;
  close?(): Promise<void>;
}
