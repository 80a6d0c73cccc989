import { join } from 'node:path';
import Database from 'better-sqlite3';
import pg from 'pg';
import { expect, onTestFinished } from 'vitest';
import type { Client } from '../harness/client.ts';
import type { Server } from '../harness/server.ts';
import { csvOf, postgresAt, sqliteOf, stockIn } from './helpers.ts';

export const FILE = csvOf('Sku,Qty,Price', 5000, (index) => `K${index},1,1`);
const LAST_KEY = 'K4999';

/** A table whose load never gets past the file's last row. */
export async function stuckInSqlite(admin: Client, server: Pick<Server, 'dataDir'>) {
  const sql = sqliteOf(server);
  const upload = await stockIn(admin, sql);
  const table = upload.tableName;
  await sql(`create trigger ${table}_stall after insert on ${table} when new.sku = '${LAST_KEY}'
    begin select sum(a.qty + b.qty + c.qty) from ${table} a, ${table} b, ${table} c; end`);
  function isWriting(): boolean {
    const database = new Database(join(server.dataDir, 'warehouse.sqlite'), { timeout: 0 });
    try {
      return !database.exec('begin immediate');
    } catch {
      return true;
    } finally {
      database.close();
    }
  }
  return { upload, reached: () => expect.poll(isWriting).toBe(true), release: async () => {} };
}

/** A table whose load waits at the file's last row, or in its COMMIT, until it is released. */
export async function stuckInPostgres(
  client: Client,
  url: string,
  dataSourceId: string,
  when = 'load',
) {
  const sql = postgresAt(url);
  const upload = await stockIn(client, sql, { dataSourceId });
  const table = upload.tableName;
  const atLastRow = (action: string) => `create constraint trigger last_row after insert on ${table}
    initially deferred for each row when (new.sku = '${LAST_KEY}') execute function ${action}()`;
  await sql(`create or replace function stall() returns trigger language plpgsql
    as 'begin perform pg_advisory_xact_lock(1); return null; end'`);
  // A load settles deferred constraints itself, so only one that is deferred meanwhile reaches COMMIT.
  const inCommit = `create table ${table}_gate ();
    create constraint trigger gate after insert on ${table}_gate
      initially deferred for each row execute function stall();
    create function ${table}_defer() returns trigger language plpgsql
      as 'begin set constraints all deferred; insert into ${table}_gate default values; return null; end';
    ${atLastRow(`${table}_defer`)}`;
  await sql(when === 'commit' ? inCommit : atLastRow('stall'));
  const holder = new pg.Client(url);
  await holder.connect();
  await holder.query('select pg_advisory_lock(1)');
  onTestFinished(() => holder.end());
  const waiting = `from pg_stat_activity where wait_event = 'advisory' and datname = current_database()`;
  const inQuery = when === 'commit' ? ` and query = 'COMMIT'` : '';
  return {
    upload,
    reached: () => expect.poll(() => sql(`select 1 ${waiting}${inQuery}`)).toHaveLength(1),
    release: () => holder.query('select pg_advisory_unlock(1)'),
    disconnect: () => sql(`select pg_terminate_backend(pid) ${waiting}`),
  };
}
