import { expect, it } from 'vitest';
import { MAX_CALENDARS } from '../contracts/calendars.ts';
import { calendarDecider } from './calendars.ts';
import { event, given } from './decider.suite.ts';

const definition = { name: 'Berlin', weekend: [6, 7], country: 'DE', region: 'BE', holidays: [] };
const create = { type: 'Create', id: 'c', definition };
const named = (id: string, name: string) => ({
  ...create,
  id,
  definition: { ...definition, name },
});
const remove = { type: 'Delete', id: 'c', usedBy: [] };
const existing = given(calendarDecider).after(create);

it('creates a calendar once', () => {
  expect(given(calendarDecider).when(create)).toEqual([
    event('CalendarCreated', { calendarId: 'c', definition }),
  ]);
  expect(existing.when(create)).toEqual([]);
});

it('keeps names apart in any case, and frees one that is deleted', () => {
  expect(existing.when(named('d', 'BERLIN')).code).toBe('duplicate');
  const rename = { type: 'Edit', id: 'd', changes: { name: 'berlin' } };
  expect(existing.after(named('d', 'Paris')).when(rename).code).toBe('duplicate');
  expect(existing.when({ ...rename, id: 'c' })).toHaveLength(1);
  expect(existing.after(remove).when(named('d', 'Berlin'))).toHaveLength(1);
});

it('records the whole calendar after an edit, and what it replaced', () => {
  const edit = { type: 'Edit', id: 'c', changes: { weekend: [6, 7], holidays: ['2026-12-24'] } };
  expect(existing.when(edit)).toEqual([
    event('CalendarUpdated', {
      calendarId: 'c',
      version: 2,
      definition: { ...definition, holidays: ['2026-12-24'] },
      before: { holidays: [] },
    }),
  ]);
  expect(existing.after(edit).when(edit)).toEqual([]);
  expect(existing.after(edit).when({ ...edit, version: 1 }).code).toBe('stale_version');
});

it('deletes one that nothing uses, and remembers its days', () => {
  expect(existing.when({ ...remove, usedBy: ['Close', 'Payroll'] }).message).toBe(
    'This calendar is still in use by: Close, Payroll',
  );
  expect(existing.after(remove).state.get('c')).toMatchObject({ deleted: true, definition });
  expect(existing.after(remove).when(remove).status).toBe(404);
});

it('refuses one too many', () => {
  const events = Array.from({ length: MAX_CALENDARS }, (_, at) =>
    event('CalendarCreated', { calendarId: `${at}`, definition: { ...definition, name: `${at}` } }),
  );
  expect(given(calendarDecider, ...events).when(create).code).toBe('too_many');
});
