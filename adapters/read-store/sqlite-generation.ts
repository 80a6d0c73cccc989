import { messageOf } from '../../contracts/errors.ts';
import type { Database } from '../sqlite/database.ts';
import { storedName } from './names.ts';
import { GenerationDropped, type Doc, type Generation, type Query, type Scalar } from './port.ts';
import { findNearbySql, findSql, type Sql, jsonPath, valueOf, whereSql } from './sqlite-query.ts';

const IF_NEWER = `ON CONFLICT (id) DO UPDATE SET position = excluded.position, doc = excluded.doc
  WHERE excluded.position > position`;
/**
 * How many records go in one transaction. The event loop and other processes get a turn between
 * two.
 */
const WRITE_BATCH = 5000;

export function tableOf(generation: string, collection: string): string {
  return `"${storedName(generation, collection)}"`;
}

export function hasGeneration(db: Database, name: string): boolean {
  return db.sql('SELECT 1 FROM generations WHERE name = ?').get(name) !== undefined;
}

/** Runs `work` on a generation's tables, and tells a dropped generation from other faults. */
export function within<T>(db: Database, generation: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const dropped = messageOf(error).startsWith('no such table') && !hasGeneration(db, generation);
    throw dropped ? new GenerationDropped(generation) : error;
  }
}

export function sqliteGeneration(db: Database, name: string): Generation {
  function rows<Row extends unknown[]>(text: string, values: unknown[]): Promise<Row[]> {
    const read = (): Row[] => db.sql<Row>(text).raw().all(values);
    return db.run(() => within(db, name, read));
  }

  async function find<T extends Doc>(collection: string, query: Query): Promise<T[]> {
    const table = tableOf(name, collection);
    const run = ({ text, values }: Sql): Promise<[string][]> => rows(text, values);
    const nearby = findNearbySql(table, query);
    const page = nearby && (await run(nearby));
    const found = page && page.length === query.limit ? page : await run(findSql(table, query));
    return found.map(([json]) => JSON.parse(json) as T);
  }

  async function put(collection: string, docs: readonly Doc[]): Promise<void> {
    const text = `INSERT INTO ${tableOf(name, collection)} VALUES (?, ?, jsonb(?)) ${IF_NEWER}`;
    for (let start = 0; start < docs.length; start += WRITE_BATCH) {
      if (start > 0) await new Promise(setImmediate);
      const write = (): void => {
        const upsert = db.sql(text);
        for (const doc of docs.slice(start, start + WRITE_BATCH)) {
          upsert.run(doc.id, doc.position, JSON.stringify(doc));
        }
      };
      await db.transaction(() => within(db, name, write));
    }
  }

  return {
    find,
    put,
    // In SQLite the check for an existing id comes free with the insert.
    insert: put,

    get: (collection, ids) => find(collection, { where: [{ op: 'in', field: 'id', values: ids }] }),

    async count(collection, where) {
      const { text, values } = whereSql(where);
      // No record is ever removed, so the row ids have no gaps.
      const query =
        where.length > 0
          ? `SELECT count(*) FROM ${tableOf(name, collection)} WHERE ${text}`
          : `SELECT max(rowid) FROM ${tableOf(name, collection)}`;
      return (await rows<[number | null]>(query, values))[0]?.[0] ?? 0;
    },

    async ids(collection, where) {
      const { text, values } = whereSql(where);
      const query = `SELECT json_group_array(id) FROM ${tableOf(name, collection)} WHERE ${text}`;
      return JSON.parse((await rows<[string]>(query, values))[0]?.[0] ?? '[]') as string[];
    },

    async changed(collection, { after, where, limit }) {
      const { text, values } = whereSql(where);
      const found = await rows<[string, string, number | null]>(
        `SELECT id, position, ${text} FROM ${tableOf(name, collection)} WHERE position > ? LIMIT ?`,
        [...values, after, limit],
      );
      return found.map(([id, position, matches]) => ({ id, position, matches: matches === 1 }));
    },

    async group(collection, { where, by, measure }) {
      const { text, values } = whereSql(where);
      const measured = measure ? valueOf(measure) : 'NULL';
      // `->` keeps booleans apart from numbers, which `->>` does not.
      const key = by.map((field) => `doc -> ${jsonPath(field)}`).join(', ');
      const fields = by.map(valueOf).join(', ');
      const grouping = by.length > 0 ? `GROUP BY ${fields} ORDER BY ${fields}` : '';
      const groups = await rows<[string, number, number, number | null]>(
        `SELECT json_array(${key}), count(*), total(${measured}), max(${measured})
         FROM ${tableOf(name, collection)} WHERE ${text} ${grouping}`,
        values,
      );
      return groups
        .filter(([, count]) => count > 0)
        .map(([json, count, sum, max]) => ({ key: JSON.parse(json) as Scalar[], count, sum, max }));
    },
  };
}
