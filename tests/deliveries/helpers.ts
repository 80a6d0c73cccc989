import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, vi } from 'vitest';
import type { Client } from '../harness/client.ts';
import { PATIENTLY } from '../harness/mail.ts';

/** A table in the server's own SQLite warehouse, which a test changes behind the server's back. */
export function newTable(
  { dataDir }: { dataDir: string },
  columns: string[],
  rows: unknown[][] = [],
) {
  const name = `t_${randomUUID().slice(0, 8)}`;
  function change(work: (database: Database.Database) => unknown) {
    const database = new Database(join(dataDir, 'warehouse.sqlite'));
    database.transaction(() => work(database))();
    database.close();
  }
  const fill = (all: unknown[][]) =>
    change((database) => {
      database.exec(`DELETE FROM ${name}`);
      const insert = database.prepare(`INSERT INTO ${name} VALUES (${columns.map(() => '?')})`);
      for (const row of all) insert.run(row);
    });
  change((database) => database.exec(`CREATE TABLE ${name} (${columns})`));
  fill(rows);
  return { name, fill };
}

/** The whole event log as text, read by SQLite alone. */
export function logText({ dataDir }: { dataDir: string }): string {
  const database = new Database(join(dataDir, 'events.sqlite'), { readonly: true });
  const rows = database.prepare('SELECT * FROM events').raw().all() as unknown[][];
  database.close();
  return rows.flat().map(String).join('\n');
}

/** Moves the clock to the report's next run, and gives that slot's delivery once it has one of these statuses. */
export async function nextSlot(
  { clock }: { clock: { advanceTo(at: string): void } },
  admin: Client,
  report: { id: string },
  statuses = ['sent', 'partial', 'skipped', 'failed'],
) {
  const { nextRun } = await admin.ok('GET', `/reports/auto-mail/${report.id}`);
  clock.advanceTo(nextRun);
  const filter = encodeURIComponent(JSON.stringify({ reportId: report.id, trigger: 'schedule' }));
  return vi.waitFor(async () => {
    const { deliveries } = await admin.ok('GET', `/reports/deliveries?filter=${filter}`);
    const due = deliveries.find(({ scheduledFor }) => scheduledFor === nextRun);
    expect(statuses).toContain(due?.status);
    return due;
  }, PATIENTLY);
}
