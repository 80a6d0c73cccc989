export interface LogEntry {
  id: string;
  /** ISO 8601 in UTC. */
  time: string;
  level: 'debug' | 'info' | 'warn' | 'error';
  role: string;
  message: string;
  requestId: string | null;
  /** The line's other fields, as JSON text. */
  context: string;
}

export interface LogQuery {
  level?: LogEntry['level'];
  /** Found in the message, request id or context, whatever its letter case. */
  text?: string;
  from?: string;
  to?: string;
  oldestFirst?: boolean;
  offset: number;
  limit: number;
}

export interface Values {
  get<T>(space: string, key: string): Promise<T | null>;
  set(space: string, key: string, value: unknown, ttlMs?: number): Promise<void>;
  /** Stores the value only if the key is free, and says whether it did. */
  add(space: string, key: string, value: unknown, ttlMs?: number): Promise<boolean>;
  /** Gives a live key a new lifetime. False if it is gone, and it then stays gone. */
  touch(space: string, key: string, ttlMs: number): Promise<boolean>;
  /** Removes a key and gives its value, to one caller only. */
  take<T>(space: string, key: string): Promise<T | null>;
  entries<T>(space: string): AsyncIterable<{ key: string; value: T }>;
}

export interface Logs {
  appendLogs(entries: LogEntry[]): Promise<void>;
  /** Newest first, unless the query says otherwise. */
  findLogs(query: LogQuery): Promise<{ entries: LogEntry[]; total: number }>;
  deleteLogsBefore(time: string): Promise<number>;
}

export type Counter = { count: number; resetsInMs: number };

/**
 * Holds what is neither in the event log nor derived from it, so a rebuild leaves it alone. Values
 * are JSON, stored by `space` and `key`, and disappear when they expire. A write is durable once it
 * resolves. Calls throw `Unavailable` when the store does not answer in time.
 */
export interface StateStore extends Values, Logs {
  /** Removes secrets, and overwrites their bytes if the store's files are ours. */
  erase(space: string, keys: string[]): Promise<void>;
  /** Overwrites the stray copies that `erase` can miss. It is quick if nothing has been erased. */
  scrub(): Promise<void>;

  /** Adds to a counter whose window starts with its first use, and ends within `windowMs`. */
  increment(key: string, windowMs: number, by?: number): Promise<Counter>;
  /** Reads a counter, and writes nothing. `null` outside a window. */
  counter(key: string): Promise<Counter | null>;
  /** Takes a free or expired lease, or renews the holder's own. */
  acquireLease(name: string, holder: string, ttlMs: number): Promise<boolean>;
  releaseLease(name: string, holder: string): Promise<void>;
  leaseHolder(name: string): Promise<string | null>;
  /** Keeps the greater of the stored text and this one. */
  advanceCheckpoint(name: string, position: string): Promise<void>;
  checkpoint(name: string): Promise<string | null>;
  /**
   * Frees the space that expired keys, counters and leases take. One that has more time left than it
   * was given, because the clock has gone back, gets its lifetime from now.
   */
  purgeExpired(): Promise<void>;
  probe(): Promise<{ bytes: number | null }>;
  close(): Promise<void>;
}
