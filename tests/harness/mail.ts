import { randomUUID } from 'node:crypto';
import { expect, vi } from 'vitest';
import type { ReceivedMail } from '../stack/smtp.ts';
import type { Client } from './client.ts';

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

/** A mail's CSV attachment, as lines. */
export function csvOf(mail: ReceivedMail | undefined): string[] {
  const file = mail?.attachments.find(({ filename }) => filename?.endsWith('.csv'));
  return file?.content.toString().trim().split('\r\n') ?? [];
}
