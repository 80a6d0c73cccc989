// What the live API allows, and what the audit says, in the same words.
import { expect } from 'vitest';
import type { Client } from '../harness/client.ts';

export const PATHS = {
  instant_report: '/reports/instant',
  auto_mail: '/reports/auto-mail',
  master_upload: '/uploads',
};

/** What the live API allowed at an instant. */
export interface Sighting {
  at: string;
  allowed: string[];
  accounts: string[];
}

function accessLine(who, type, { id, name, isActive }, can, values = []): string {
  return JSON.stringify([who, type, id, name, isActive, can.write, can.execute, values]);
}

export function auditLine(row): string {
  const resource = { id: row.resourceId, name: row.resourceName, isActive: row.resourceActive };
  const can = { write: row.couldEdit, execute: row.accessLevel === 'execute' };
  const values = can.execute ? row.ownRows?.flatMap((limit) => limit.values) : [];
  const who = row.address
    ? [row.address, ...row.mailGroups.map(({ name }) => name).sort()]
    : row.username;
  return accessLine(who, row.resourceType, resource, can, values);
}

export function accountLine({ id, username, role, isActive, isAuditor, attributes, groups }) {
  const names = groups.map(({ name }) => name).sort();
  return JSON.stringify([id, username, role, isActive, isAuditor, attributes, names]);
}

/** Each address with the report's groups that its user is in. Run Now must count as many. */
export async function mailedLines(admin: Client, report, users: any[]): Promise<string[]> {
  if (!report.isActive) return [];
  const listed = [...report.mailTo, ...report.mailCc, ...report.mailBcc];
  const groupsByAddress = new Map<string, string[]>(listed.map((address) => [address, []]));
  for (const { email, isActive, groups } of users) {
    const names = groups
      .filter(({ id }) => report.mailGroupIds.includes(id))
      .map(({ name }) => name);
    if (isActive && names.length > 0) groupsByAddress.set(email, names.sort());
  }
  const audience = await admin.ok('POST', `${PATHS.auto_mail}/${report.id}/audience`, {});
  expect(audience.recipientCount).toBe(groupsByAddress.size);
  return [...groupsByAddress].map(([address, names]) =>
    accessLine([address, ...names], 'auto_mail', report, { write: false, execute: false }),
  );
}

/** The values that a run would be limited to. Asking takes the right to run the report. */
async function ownValues(client: Client, { id, can, parameters = [] }): Promise<string[]> {
  if (!can.execute || parameters.length === 0) return [];
  const { body } = await client.get(`/reports/instant/${id}/own-rows`);
  return body.limits?.flatMap(({ value }) => value) ?? ['refused'];
}

/** What a person's lists show them, and what they may do with each. */
export async function listedFor(username: string, client: Client): Promise<string[]> {
  const lists = Object.entries(PATHS).map(async ([type, path]) => {
    const { status, body } = await client.get(path);
    if (status === 401) return [];
    const lines = (body.reports ?? body.uploads).map(async (record) =>
      accessLine(username, type, record, record.can, await ownValues(client, record)),
    );
    return Promise.all<string>(lines);
  });
  return (await Promise.all(lists)).flat();
}

/** Whether the routes that edit and run a report let a person in, by requests that change nothing. */
export async function triedBy(client: Client, reportId: string): Promise<boolean[]> {
  const path = `/reports/instant/${reportId}`;
  const answers = await Promise.all([
    client.put(path, {}),
    client.post(`${path}/execute`, { startDate: 'never' }),
  ]);
  return answers.map(({ status }) => ![401, 403, 404].includes(status));
}

export function expectListedAsTried(lines: string[], reportId: string, tried: boolean[]): void {
  const listed = lines.map((line) => JSON.parse(line)).find(([, , id]) => id === reportId);
  expect(tried).toEqual(listed?.slice(5, 7) ?? [false, false]);
}
