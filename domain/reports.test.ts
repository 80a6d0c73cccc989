import { expect, it } from 'vitest';
import { AT, event, given } from './decider.suite.ts';
import { parseReport, reportDecider } from './reports.ts';

const ADMIN = { role: 'admin', isActive: true, isAuditor: false };
const EDITOR = { ...ADMIN, role: 'user' };
const MAIL = {
  name: 'Sales',
  query: 'SELECT 1',
  mailFrom: 'reports@example.com',
  mailTo: ['ann@example.com', 'bob@example.com'],
  mailSubject: 'Sales',
  mailBody: 'Attached',
  schedule: 'Daily',
};

const create = (more = {}) => ({
  type: 'Create',
  id: 'r',
  ...parseReport('auto_mail', { ...MAIL, ...more }, 'UTC'),
});
const edit = (fields, more = {}) => ({ type: 'Edit', fields, by: EDITOR, ...more });
const existing = (more = {}) => given(reportDecider).after(create(more));
const { definition } = create();
const about = { reportId: 'r', kind: 'auto_mail' };

it('creates a report once', () => {
  expect(given(reportDecider).when(create())).toEqual([
    event('ReportCreated', { ...about, definition, isActive: true }),
  ]);
  expect(existing().when(create())).toEqual([]);
});

it('never stores a faulty mail definition as an instant report', () => {
  const faulty = { ...create(), definition: { ...definition, mailTo: 'ann@example.com' } };
  expect(() => given(reportDecider).when(faulty)).toThrow('mailTo');
});

it('records the whole new definition and what it replaced, and nothing for no change', () => {
  expect(existing().when(edit({ name: 'Revenue', isActive: false }))).toEqual([
    event('ReportPaused', { ...about, version: 2, name: 'Revenue' }),
    event('ReportUpdated', {
      ...about,
      version: 2,
      definition: { ...definition, name: 'Revenue' },
      before: { name: 'Sales' },
    }),
  ]);
  expect(existing().when(edit({ name: 'Sales' }))).toEqual([]);
});

it('refuses an edit of an older version', () => {
  expect(
    existing()
      .after(edit({ name: 'A' }))
      .when(edit({ name: 'B' }, { version: 1 })).code,
  ).toBe('stale_version');
});

it.each([{ locked: true }, { burstColumn: 'email' }, { dataSourceId: 'other' }])(
  'leaves %j to admins',
  (fields) => {
    expect(existing().when(edit(fields)).message).toMatch(/^Only an administrator can change /);
    expect(existing().after(edit(fields, { by: ADMIN })).state.definition).toMatchObject(fields);
  },
);

it.each([{ locked: true }, { burstColumn: 'email' }])(
  'lets only admins change or delete a report with %j',
  (fields) => {
    expect(existing(fields).when(edit({ name: 'Mine' })).status).toBe(403);
    expect(existing(fields).when({ type: 'Delete', by: EDITOR }).status).toBe(403);
    expect(existing(fields).when({ type: 'Delete', by: ADMIN })).toEqual([
      event('ReportDeleted', { ...about, name: 'Sales' }),
    ]);
  },
);

it('takes an address off, and pauses the report in place of taking its last', () => {
  const one = existing().after({ type: 'RemoveRecipient', address: 'ANN@example.com' });
  expect(one.state).toMatchObject({ isActive: true, definition: { mailTo: ['bob@example.com'] } });
  expect(one.after({ type: 'RemoveRecipient', address: 'bob@example.com' }).state).toMatchObject({
    isActive: false,
    definition: { mailTo: ['bob@example.com'] },
  });
});

it('starts its slots anew when the schedule changes, and not for another edit', () => {
  const later = '2025-04-01T00:00:00.000Z';
  const since = (fields) =>
    given(reportDecider, ...given(reportDecider).when(create()), {
      ...existing().when(edit(fields))[0],
      at: later,
    }).state.scheduledSince;
  expect([since({ scheduleTime: '10:00' }), since({ name: 'Revenue' })]).toEqual([later, AT]);
});

it('knows a deleted report no more', () => {
  const deleted = existing().after({ type: 'Delete', by: EDITOR });
  expect(deleted.when(edit({ name: 'Back' })).status).toBe(404);
  expect(deleted.when({ type: 'RemoveRecipient', address: 'ann@example.com' })).toEqual([]);
});
