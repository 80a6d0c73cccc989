import ExcelJS from 'exceljs';
import Papa from 'papaparse';
import type { Client } from './client.ts';
import { until } from './wait.ts';

export const MARCH = { startDate: '2025-03-01', endDate: '2025-03-31' };

export function newReport(admin: Client, query: string, fields: Record<string, unknown> = {}) {
  return admin.ok('POST', '/reports/instant', { name: 'A report', query, ...fields });
}

export async function endOf(client: Client, executionId: string) {
  const read = () => client.ok('GET', `/reports/executions/${executionId}`);
  await until(async () => (await read()).status === 'running', false);
  return read();
}

/** Runs a report, and gives the execution once it has ended. */
export async function runToEnd(
  client: Client,
  reportId: string,
  body: Record<string, unknown> = {},
) {
  const { id } = await client.ok('POST', `/reports/instant/${reportId}/execute`, {
    ...MARCH,
    ...body,
  });
  return endOf(client, id);
}

export function csvRows(bytes: Buffer): string[][] {
  return Papa.parse<string[]>(bytes.toString().replace(/\r\n$/, ''), { delimiter: ',' }).data;
}

/** The first sheet's cells, header included. A date is its serial number, and an empty cell `null`. */
export async function xlsxRows(bytes: Buffer): Promise<unknown[][]> {
  const workbook = await new ExcelJS.Workbook().xlsx.load(bytes as any);
  const [sheet] = workbook.worksheets;
  // exceljs walks every row to answer this.
  const { columnCount } = sheet;
  return sheet.getRows(1, sheet.rowCount).map((row) =>
    Array.from({ length: columnCount }, (_, index) => {
      const { value } = row.getCell(index + 1);
      return value instanceof Date ? value.getTime() / 86_400_000 + 25_569 : value;
    }),
  );
}
