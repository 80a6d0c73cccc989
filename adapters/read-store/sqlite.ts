import { openDatabase } from '../sqlite/database.ts';
import { generationPrefix, indexFields, storedName } from './names.ts';
import type { Head, ReadStore } from './port.ts';
import { hasGeneration, sqliteGeneration, tableOf, within } from './sqlite-generation.ts';
import { valueOf } from './sqlite-query.ts';

const MIGRATIONS = [
  `CREATE TABLE generations (name TEXT PRIMARY KEY) STRICT;
  CREATE TABLE head (
    only INTEGER PRIMARY KEY CHECK (only = 1),
    generation TEXT NOT NULL,
    checkpoint TEXT NOT NULL,
    schema TEXT NOT NULL,
    installationId TEXT NOT NULL
  ) STRICT`,
];
/** `ANY` keeps SQLite from matching the id '5' with the number 5, which no other store would. */
const COLUMNS = '(id ANY PRIMARY KEY, position TEXT NOT NULL, doc BLOB NOT NULL) STRICT';
/**
 * Larger pages waste less room between records, a second thread sorts while an index is built, and
 * a longer WAL is synced less often.
 */
const FOR_REBUILDS = ['page_size = 16384', 'threads = 2', 'wal_autocheckpoint = 4000'];

/**
 * Commits do not wait for the disk. The checkpoint shares one WAL with the records, and a power cut
 * takes commits only off its end, so a checkpoint never outlives the writes it covers.
 */
export function openSqliteReadStore(file: string): ReadStore {
  const db = openDatabase(file, { migrations: MIGRATIONS, synced: false, pragmas: FOR_REBUILDS });

  function head(): Head | null {
    const text = 'SELECT generation, checkpoint, schema, installationId FROM head';
    return db.sql<Head>(text).get() ?? null;
  }

  return {
    head: () => db.run(head),
    generation: (name) => sqliteGeneration(db, name),

    create: (generation, collections) =>
      db.transaction(() => {
        db.sql('INSERT OR IGNORE INTO generations VALUES (?)').run(generation);
        for (const { name } of collections) {
          db.sql(`CREATE TABLE IF NOT EXISTS ${tableOf(generation, name)} ${COLUMNS}`).run();
        }
      }),

    async index(generation, collections) {
      for (const { name, indexes } of collections) {
        for (const fields of indexes.map(indexFields)) {
          const text = `CREATE INDEX IF NOT EXISTS "${storedName(generation, name)}:${fields.join()}"
            ON ${tableOf(generation, name)} (${fields.map(valueOf).join(', ')})`;
          await db.transaction(() => within(db, generation, () => db.sql(text).run()));
          await new Promise(setImmediate);
        }
      }
    },

    activate: ({ generation, checkpoint, schema, installationId }, replaces) =>
      db.transaction(() => {
        if ((head()?.generation ?? null) !== replaces || !hasGeneration(db, generation)) {
          return false;
        }
        const replace = db.sql('REPLACE INTO head VALUES (1, ?, ?, ?, ?)');
        replace.run(generation, checkpoint, schema, installationId);
        return true;
      }),

    advance: (generation, checkpoint) =>
      db.run(() => {
        const update = db.sql(
          'UPDATE head SET checkpoint = max(checkpoint, ?) WHERE generation = ?',
        );
        return update.run(checkpoint, generation).changes > 0;
      }),

    generations: () =>
      db.run(() => db.sql<string>('SELECT name FROM generations ORDER BY name').pluck().all()),

    drop: (generation) =>
      db.transaction(() => {
        if (head()?.generation === generation) return;
        const tables = db
          .sql<string>("SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB ?")
          .pluck()
          .all(`${generationPrefix(generation)}*`);
        for (const table of tables) db.sql(`DROP TABLE "${table}"`).run();
        db.sql('DELETE FROM generations WHERE name = ?').run(generation);
      }),

    probe: db.probe,
    close: db.close,
  };
}
