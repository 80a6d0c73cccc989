import type { Readable } from 'node:stream';

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
export type Written = { size: number; sha256: string };

export interface FileInfo {
  /** Segments of letters, digits, `.`, `_` and `-`, joined by `/`: `results/4f1c….rows`. */
  id: string;
  size: number;
  createdAt: string;
}

/**
 * Results, uploaded files and backups. A file appears whole and durable or not at all, and never
 * changes. Calls throw `Unavailable` when the store does not answer in time.
 */
export interface FileStore {
  /**
   * Writes a file under a new id. If the source throws, nothing is kept and its error is thrown.
   * A restore gives `createdAt`, so that the file keeps its age.
   */
  write(id: string, source: Bytes, createdAt?: Date): Promise<Written>;
  /** The file's bytes from `start` on, or `null` if there is no such file. */
  read(id: string, start?: number): Promise<Readable | null>;
  stat(id: string): Promise<FileInfo | null>;
  list(prefix: string): AsyncIterable<FileInfo>;
  /** Deleting an unknown file is no error. */
  delete(id: string): Promise<void>;
  /** Removes what writers that died before `time` left behind. */
  purgeUnfinished(time: string): Promise<void>;
  /** The space on the disk that holds the files. */
  probe(): Promise<{ freeBytes: number | null; totalBytes: number | null }>;
}
