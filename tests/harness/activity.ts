import type { Client } from './client.ts';
import { until } from './wait.ts';

/** An upload configuration over a new table of one column, `name`. */
export function newNamesUpload(admin: Client, tableName: string, fields = {}) {
  const body = { name: tableName, tableName, columnMapping: { Name: 'name' }, createTable: true };
  return admin.ok('POST', '/uploads', { ...body, ...fields });
}

export function uploadNames(client: Client, uploadId: string, names: string[]) {
  const form = new FormData();
  form.set('file', new Blob([['Name', ...names].join('\n')]), 'names.csv');
  return client.ok('POST', `/uploads/${uploadId}/batches`, form);
}

export async function statusOf(client: Client, path: string): Promise<string> {
  return (await client.ok('GET', path)).status;
}

/** Runs a mail report now, and gives the delivery once it has this status. */
export async function mailUntil(admin: Client, reportId: string, status: string) {
  const { id } = await admin.ok('POST', `/reports/auto-mail/${reportId}/run`, {});
  await until(() => statusOf(admin, `/reports/deliveries/${id}`), status);
  return admin.ok('GET', `/reports/deliveries/${id}`);
}
