import { execFile } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { startPostgres } from '../../tests/stack/postgres.ts';
import { requireProgram } from '../../tests/stack/programs.ts';

export const COLUMNS = [
  { name: 'id', type: 'bigint', rule: 'integer', value: 'n' },
  { name: 'sold_on', type: 'date', rule: 'date', value: "date '2024-01-01' + (n % 730)::int" },
  {
    name: 'booked_at',
    type: 'timestamp',
    rule: 'datetime',
    value: "timestamp '2024-01-01' + (n * 7919 % 63072000) * interval '1 second'",
  },
  {
    name: 'region',
    type: 'text',
    rule: 'text',
    value: "(array['North', 'South', 'East', 'West', 'Zürich'])[n % 5 + 1]",
  },
  { name: 'product', type: 'text', rule: 'text', value: "'SKU-' || n * 31 % 5000" },
  { name: 'customer', type: 'text', rule: 'text', value: "'C' || n * 613 % 100000" },
  { name: 'remark', type: 'text', rule: 'text', value: "'Ordered ' || md5(n::text)" },
  { name: 'quantity', type: 'integer', rule: 'integer', value: 'n * 17 % 500' },
  { name: 'amount', type: 'numeric(12, 2)', rule: 'decimal', value: 'n * 7907 % 1000000 / 100.0' },
  { name: 'paid', type: 'boolean', rule: 'boolean', value: 'n % 3 > 0' },
];

/** What a file or a table must add up to. All stay well within a double's exact integers. */
export interface Totals {
  rows: number;
  ids: number;
  quantities: number;
  cents: number;
}

export interface Sales {
  url: string;
  /** Runs one command through psql, and gives what it printed. */
  psql(command: string): Promise<string>;
  /** Makes the table of ten columns, and gives its totals. */
  create(table: string, rows: number): Promise<Totals>;
  totalsOf(table: string): Promise<Totals>;
}

export async function withSales<T>(work: (sales: Sales) => Promise<T>): Promise<T> {
  const postgres = await startPostgres();
  const { url } = postgres;
  const program = join(dirname(await realpath(await requireProgram('postgres'))), 'psql');

  async function psql(command: string): Promise<string> {
    const args = ['--no-psqlrc', '--no-align', '--tuples-only', '--command', command, url];
    return (await promisify(execFile)(program, args)).stdout.trim();
  }

  async function totalsOf(table: string): Promise<Totals> {
    const sums = await psql(
      `SELECT count(*), sum(id), sum(quantity), sum(amount * 100) FROM ${table}`,
    );
    const [rows = 0, ids = 0, quantities = 0, cents = 0] = sums.split('|').map(Number);
    return { rows, ids, quantities, cents };
  }

  async function create(table: string, rows: number): Promise<Totals> {
    await psql(`CREATE TABLE ${table} (${COLUMNS.map(({ name, type }) => `${name} ${type}`)})`);
    await psql(`INSERT INTO ${table} SELECT ${COLUMNS.map(({ value }) => value)}
      FROM generate_series(1, ${rows}::bigint) AS n`);
    // Or PostgreSQL would do this work in the middle of a measurement.
    await psql(`VACUUM (FREEZE, ANALYZE) ${table}`);
    await psql('CHECKPOINT');
    return totalsOf(table);
  }

  return work({ url, psql, create, totalsOf }).finally(() => postgres.stop());
}
