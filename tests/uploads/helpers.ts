import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import ExcelJS from 'exceljs';
import mysql from 'mysql2/promise';
import pg from 'pg';
import type { Answer, Client } from '../harness/client.ts';
import type { Server } from '../harness/server.ts';

/** Runs SQL behind the server's back, and gives the rows with each value as text. */
export type Sql = (text: string) => Promise<(string | null)[][]>;

export function sqliteOf(server: Pick<Server, 'dataDir'>, file = 'warehouse.sqlite'): Sql {
  return async (text) => {
    const database = new Database(join(server.dataDir, file), { timeout: 30_000 });
    try {
      if (!/^select/i.test(text)) return database.exec(text) && [];
      const rows = database.prepare(text).raw().safeIntegers().all() as unknown[][];
      return rows.map((row) => row.map((value) => (value === null ? null : String(value))));
    } finally {
      database.close();
    }
  };
}

/** One connection for many statements. The server starts a process for each, which is slow. */
export async function postgresSession(url: string): Promise<{ sql: Sql; end(): Promise<void> }> {
  const client = new pg.Client({
    connectionString: url,
    types: { getTypeParser: () => String } as any,
  });
  await client.connect();
  return {
    sql: async (text) => (await client.query({ text, rowMode: 'array' })).rows ?? [],
    end: () => client.end(),
  };
}

export function postgresAt(url: string): Sql {
  return async (text) => {
    const { sql, end } = await postgresSession(url);
    return sql(text).finally(end);
  };
}

export function mariaDbAt(url: string): Sql {
  return async (text) => {
    const connection = await mysql.createConnection({ uri: url, multipleStatements: true });
    try {
      const [rows] = await connection.query({
        sql: text,
        rowsAsArray: true,
        typeCast: (field) => field.string('utf8'),
      });
      return /^select/i.test(text) ? (rows as any) : [];
    } finally {
      await connection.end();
    }
  };
}

export function newName(): string {
  return `t_${randomUUID().slice(0, 8)}`;
}

export function formOf(content: string | Uint8Array, fields: Record<string, unknown> = {}) {
  const { fileName = 'data.csv', ...options } = fields;
  const form = new FormData();
  form.set('file', new File([content as BlobPart], String(fileName)));
  for (const [name, value] of Object.entries(options)) form.set(name, String(value));
  return form;
}

export function send(
  client: Client,
  upload: { id: string },
  content: string | Uint8Array,
  { key, ...fields }: Record<string, unknown> = {},
): Promise<Answer> {
  const headers = key ? { 'idempotency-key': String(key) } : undefined;
  return client.post(`/uploads/${upload.id}/batches`, formOf(content, fields), headers);
}

export function csvOf(header: string, count: number, line: (index: number) => string): string {
  return `${header}\n${Array.from({ length: count }, (_, index) => line(index)).join('\n')}\n`;
}

export async function editedWorkbook(bytes: Buffer, edit: (sheet: ExcelJS.Worksheet) => void) {
  const book = await new ExcelJS.Workbook().xlsx.load(bytes as any);
  edit(book.worksheets[0]!);
  return Buffer.from(await book.xlsx.writeBuffer());
}

/** A new table `(sku, qty, price)` and a configuration for it. */
export async function stockIn(
  admin: Client,
  sql: Sql,
  fields = {},
  sku = 'varchar(10) primary key',
) {
  const tableName = newName();
  await sql(
    `create table ${tableName} (sku ${sku}, qty integer check (qty >= 0), price numeric(8,2))`,
  );
  const upload = await admin.ok('POST', '/uploads', {
    name: 'Stock',
    tableName,
    columnMapping: { Sku: 'sku', Qty: 'qty', Price: 'price' },
    ...fields,
  });
  return {
    ...upload,
    stored: async () =>
      (await sql(`select sku, qty from ${tableName} order by 1, 2`)).map((row) => row.join()),
    count: async () => Number((await sql(`select count(*) from ${tableName}`))[0]?.[0]),
  };
}
