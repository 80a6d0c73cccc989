import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import ExcelJS from 'exceljs';
import type { Client } from '../../tests/harness/client.ts';
import { temporaryFolder } from '../../tests/harness/server.ts';
import type { Format } from './file-totals.ts';
import { COLUMNS, type Sales, type Totals } from './sales.ts';

const CSV_BYTES = 10_000_000;

export interface UploadFiles {
  paths: Record<Format, string>;
  totals: Totals;
}

function cellOf(text: string, column: number): string | number | boolean | Date {
  const rule = COLUMNS[column]?.rule;
  if (rule === 'integer' || rule === 'decimal') return Number(text);
  if (rule === 'date') return new Date(text);
  if (rule === 'datetime') return new Date(`${text.replace(' ', 'T')}Z`);
  return rule === 'boolean' ? text === 't' : text;
}

/** With shared strings and formatted dates, as Excel saves one. */
async function writeWorkbook(filename: string, lines: string[]): Promise<void> {
  const options = { filename, useSharedStrings: true, useStyles: true };
  const workbook = new ExcelJS.stream.xlsx.WorkbookWriter(options);
  const sheet = workbook.addWorksheet('Sales');
  sheet.columns = COLUMNS.map(({ name, rule }) => ({
    header: name,
    style: { numFmt: { date: 'yyyy-mm-dd', datetime: 'yyyy-mm-dd hh:mm:ss' }[rule] },
  }));
  for (const line of lines) sheet.addRow(line.split(',').map(cellOf)).commit();
  await workbook.commit();
}

/** As many rows as fit in a 10 MB CSV, the same as a workbook, and the empty table `uploaded`. */
export async function makeUploadFiles(sales: Sales): Promise<UploadFiles> {
  const folder = temporaryFolder();
  const paths = { csv: join(folder, 'sales.csv'), xlsx: join(folder, 'sales.xlsx') };
  await sales.create('uploaded', 100_000);
  await sales.psql(`\\copy uploaded TO '${paths.csv}' CSV HEADER`);
  const all = await readFile(paths.csv);
  assert.ok(all.length > CSV_BYTES);
  const fitting = all.subarray(0, all.lastIndexOf('\n', CSV_BYTES - 1) + 1);
  await writeFile(paths.csv, fitting);
  const lines = fitting.toString().split('\n').slice(1, -1);
  await writeWorkbook(paths.xlsx, lines);
  const totals = await sales.totalsOf(`uploaded WHERE id <= ${lines.length}`);
  await sales.psql('TRUNCATE uploaded');
  return { paths, totals };
}

/** Configures an upload that requires and type-checks every column. Gives what sends a file to it. */
export async function uploader(
  admin: Client,
  { paths, totals }: UploadFiles,
): Promise<(format: Format) => Promise<void>> {
  const { id } = await admin.ok('POST', '/uploads', {
    name: 'Sales',
    tableName: 'uploaded',
    columnMapping: Object.fromEntries(COLUMNS.map(({ name }) => [name, name])),
    validationRules: COLUMNS.flatMap(({ name: column, rule }) => [
      { column, type: 'required', message: `${column} is required` },
      { column, type: 'dataType', value: rule, message: `${column} must be ${rule}` },
    ]),
  });
  return async (format) => {
    const form = new FormData();
    form.set('file', new Blob([await readFile(paths[format])]), `sales.${format}`);
    const { status, inserted } = await admin.ok('POST', `/uploads/${id}/batches`, form);
    assert.deepEqual({ status, inserted }, { status: 'completed', inserted: totals.rows });
  };
}
