import { refusal } from '../load/messages.ts';
import { quoteName } from '../names.ts';
import type { Connection } from './connection.ts';
import { primaryKeyOf } from './schema.ts';

/** Starts the message that the triggers below raise. */
export const MISSING_PARENT = 'missing parent: ';

interface KeyPart {
  id: number;
  table: string;
  from: string;
  to: string | null;
}

const REFERRERS = `
  SELECT DISTINCT child.name FROM sqlite_schema child, pragma_foreign_key_list(child.name) link
  WHERE child.type = 'table' AND link."table" = :table COLLATE NOCASE`;

/**
 * Checks each foreign key as its row is written, for this connection only. SQLite's own check names
 * no column, and for a deferred key it waits until the commit.
 */
export function checkParentsAtOnce(database: Connection, table: string, updated: string[]): void {
  const parts = database
    .prepare<[string], KeyPart>('SELECT * FROM pragma_foreign_key_list(?) ORDER BY id, seq')
    .all(table);

  for (const [id, parent] of new Map(parts.map((part) => [part.id, part.table]))) {
    const own = parts.filter((part) => part.id === id);
    const parentKey = primaryKeyOf(database, parent);
    const filled = own.map(({ from }) => `NEW.${quoteName(from)} IS NOT NULL`);
    const matches = own.map(
      ({ from, to }, index) =>
        `${quoteName(to ?? parentKey[index] ?? '')} = NEW.${quoteName(from)}`,
    );
    const message = refusal.missingParent(own.map(({ from }) => from).join(', '), parent);
    const isUpdated = own.some(({ from }) => updated.includes(from));

    for (const event of isUpdated ? ['INSERT', 'UPDATE'] : ['INSERT']) {
      database.exec(`
        CREATE TEMP TRIGGER almanac_${event}_${id} AFTER ${event} ON main.${quoteName(table)}
        WHEN ${filled.join(' AND ')}
          AND NOT EXISTS (SELECT 1 FROM ${quoteName(parent)} WHERE ${matches.join(' AND ')})
        BEGIN SELECT RAISE(ABORT, '${MISSING_PARENT}${message.replaceAll("'", "''")}'); END`);
    }
  }
}

export function cascadesOf(database: Connection, table: string): string[] {
  const sql = `${REFERRERS} AND child.name <> :table AND on_delete NOT IN ('NO ACTION', 'RESTRICT')`;
  return database.prepare<[object], string>(sql).pluck().all({ table });
}

/** Counts the rows whose deferred key finds no parent in this table, as the commit would. */
export function countDeferredOrphans(database: Connection, table: string): number {
  const sql = `
    SELECT count(*) FROM (${REFERRERS} AND child.sql LIKE '%DEFERRED%') referrer,
      pragma_foreign_key_check(referrer.name) WHERE parent = :table COLLATE NOCASE`;
  return database.prepare<[object], number>(sql).pluck().get({ table }) ?? 0;
}
