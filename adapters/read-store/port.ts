import type { Position } from '../event-log/port.ts';

/** A JSON record. `position` is that of the last event folded into it. */
export interface Doc {
  id: string;
  position: Position;
}

export type Scalar = string | number | boolean | null;

/** Conditions name top-level fields. A missing field equals `null`. Values are never operators. */
export type Condition =
  | { op: 'eq' | 'ne' | 'gt' | 'gte' | 'lt' | 'lte'; field: string; value: Scalar }
  | { op: 'in' | 'notIn'; field: string; values: readonly (string | number)[] }
  /** The field is a list that holds the value. */
  | { op: 'has'; field: string; value: string }
  /** The field's text holds this text, literally and in the same letter case. */
  | { op: 'contains'; field: string; value: string }
  /** At least one of these holds. */
  | { op: 'any'; of: Condition[] };

export interface Query {
  /** All must hold. */
  where?: Condition[];
  /** Text sorts by code point, and `null` first. `id` breaks ties, in the same direction. */
  sort?: { field: string; direction: 'asc' | 'desc' };
  offset?: number;
  limit?: number;
  /**
   * A hint for a descending sort on a field with an index of its own: the page is likely among this
   * many first records of the whole collection. It never changes the answer.
   */
  likelyAmong?: number;
}

export interface CollectionSpec {
  name: string;
  /** Each index lists its fields in order; `id` is added as the last. */
  indexes: string[][];
}

/** Records that share the values of `by`: how many, and the sum and maximum of `measure`. */
export interface Group {
  key: Scalar[];
  count: number;
  sum: number;
  max: number | null;
}

export interface Changed extends Doc {
  /** Whether the record now meets the conditions. */
  matches: boolean;
}

/** Thrown by every call on a generation that was dropped. The head names the one to use. */
export class GenerationDropped extends Error {
  override readonly name = 'GenerationDropped';

  constructor(generation: string) {
    super(`The read models of generation ${generation} have been dropped`);
  }
}

/** One set of read models. A rebuild fills a new generation beside the one in use. */
export interface Generation {
  get<T extends Doc>(collection: string, ids: readonly string[]): Promise<T[]>;
  find<T extends Doc>(collection: string, query: Query): Promise<T[]>;
  count(collection: string, where: Condition[]): Promise<number>;
  /** The ids of the records that match, in any order. */
  ids(collection: string, where: Condition[]): Promise<string[]>;
  /** Up to `limit` records whose position is past `after`, in any order. Index `position` for it. */
  changed(
    collection: string,
    spec: { after: Position; where: Condition[]; limit: number },
  ): Promise<Changed[]>;
  group(
    collection: string,
    spec: { where: Condition[]; by: string[]; measure?: string },
  ): Promise<Group[]>;
  /** Stores each record unless the stored one has the same or a newer position. */
  put(collection: string, docs: readonly Doc[]): Promise<void>;
  /** Stores records whose ids are known to be new, which is several times faster than `put`. */
  insert(collection: string, docs: readonly Doc[]): Promise<void>;
}

/** Which generation is in use, and how far it has got. */
export interface Head {
  generation: string;
  checkpoint: Position;
  /** A digest of the projections that filled it. Another program's digest calls for a rebuild. */
  schema: string;
  installationId: string;
}

/** Disposable views of the log. Calls throw `Unavailable` when the store does not answer in time. */
export interface ReadStore {
  head(): Promise<Head | null>;
  /** Names are lower-case letters and digits. */
  generation(name: string): Generation;
  /** Creates a generation's collections, without their indexes. */
  create(generation: string, collections: CollectionSpec[]): Promise<void>;
  /** Builds the indexes, which is quickest once a rebuild has filled the collections. */
  index(generation: string, collections: CollectionSpec[]): Promise<void>;
  /** Swaps in a head if `replaces` (or none, for `null`) is still the generation in use. */
  activate(head: Head, replaces: string | null): Promise<boolean>;
  /** Moves the checkpoint, only ever forward. False when that generation is no longer in use. */
  advance(generation: string, checkpoint: Position): Promise<boolean>;
  generations(): Promise<string[]>;
  /** Leaves the generation in use alone, so that racing rebuilds cannot drop each other's result. */
  drop(generation: string): Promise<void>;
  probe(): Promise<{ bytes: number | null }>;
  close(): Promise<void>;
}
