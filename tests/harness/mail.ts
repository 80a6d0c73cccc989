import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { openSqliteEventLog } from '../../adapters/event-log/sqlite.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { createJournal } from '../../core/journal/journal.ts';
import { deriveKeys } from '../../core/keys.ts';
import { parseReport, reportStream } from '../../domain/reports.ts';
import type { ReceivedMail, Smtp } from '../stack/smtp.ts';
import type { Client } from './client.ts';
import { MARCH } from './reports.ts';
import { SECRET_KEY } from './server.ts';

export const PATIENTLY = { timeout: 60_000, interval: 100 };

export function newAddress(label = 'reader'): string {
  return `${label}-${randomUUID().slice(0, 8)}@example.com`;
}

/** The time of day, in UTC, that is `minutes` from now. */
export function clockIn(minutes: number): string {
  return new Date(Date.now() + minutes * 60_000).toISOString().slice(11, 16);
}

/** An auto-mail report that is not due for half a day. */
export function autoMailFields(fields: Record<string, unknown> = {}) {
  return {
    name: `Report ${randomUUID().slice(0, 8)}`,
    query: 'SELECT 1 AS one',
    mailFrom: 'reports@example.com',
    mailTo: [newAddress()],
    mailSubject: '{{report_name}}',
    mailBody: 'Attached.',
    schedule: 'Daily',
    scheduleTime: clockIn(12 * 60),
    timeZone: 'UTC',
    ...fields,
  };
}

export function newAutoMail(admin: Client, fields: Record<string, unknown> = {}) {
  return admin.ok('POST', '/reports/auto-mail', autoMailFields(fields));
}

/** Writes a report that was made `agoMs` ago into the log of a stopped server. */
export async function backDate(dataDir: string, agoMs: number, more: Record<string, unknown> = {}) {
  const reportId = randomUUID();
  const fields = autoMailFields(more);
  const data = { reportId, kind: 'auto_mail' as const, ...parseReport('auto_mail', fields, 'UTC') };
  const log = openSqliteEventLog(join(dataDir, 'events.sqlite'));
  await createJournal(log, deriveKeys(SECRET_KEY)).record(
    reportStream('auto_mail', reportId),
    [{ type: 'ReportCreated', data }],
    causedBy(undefined, new Date(Date.now() - agoMs).toISOString()),
  );
  await log.close();
  return { reportId, address: fields.mailTo[0]! };
}

/** A zone in which it is now between 12:00 and 13:00, and the instant of an hour of its day. */
export function zoneAtNoon() {
  const now = new Date();
  const east = 12 - now.getUTCHours();
  return {
    timeZone: `Etc/GMT${east > 0 ? '-' : '+'}${Math.abs(east)}`,
    at: (hour: number, days = 0) =>
      new Date(new Date(now).setUTCHours(hour - east + 24 * days, 0, 0, 0)).toISOString(),
  };
}

/** Waits until a delivery has one of these statuses, by default a final one, and gives it. */
export function deliveryWhen(
  client: Client,
  id: string,
  statuses = ['sent', 'partial', 'skipped', 'failed', 'missed'],
) {
  // `expect.poll` loses track of its test when tests run side by side.
  return vi.waitFor(async () => {
    const delivery = await client.ok('GET', `/reports/deliveries/${id}`);
    expect(statuses).toContain(delivery.status);
    return delivery;
  }, PATIENTLY);
}

/** Sends a report for March 2025, and gives the delivery once it has ended. */
export async function runNow(by: Client, report: { id: string }, body = {}) {
  const path = `/reports/auto-mail/${report.id}/run`;
  return deliveryWhen(by, (await by.ok('POST', path, { ...MARCH, ...body })).id);
}

export async function resend(by: Client, delivery: { id: string }, body = {}) {
  const path = `/reports/deliveries/${delivery.id}/resend`;
  return deliveryWhen(by, (await by.ok('POST', path, body)).id);
}

/** Waits for the one notice that tells this address how a delivery ended. */
export async function noticeOf(smtp: Smtp, address: string, delivery: { id: string }) {
  const notices = () =>
    smtp
      .messagesTo(address)
      .filter(
        ({ subject, text }) => subject?.startsWith('[Almanac]') && text?.includes(delivery.id),
      );
  await vi.waitFor(() => expect(notices()).toHaveLength(1), PATIENTLY);
  return notices()[0]!;
}

/** A mail's CSV attachment, as lines. */
export function csvOf(mail: ReceivedMail | undefined): string[] {
  const file = mail?.attachments.find(({ filename }) => filename?.endsWith('.csv'));
  return file?.content.toString().trim().split('\r\n') ?? [];
}
