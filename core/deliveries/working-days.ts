// The working days that a schedule goes by, now and in the past.
import type { CalendarDefinition, CalendarEvent } from '../../contracts/calendars.ts';
import type { Schedule } from '../../contracts/schedule.ts';
import { MONDAY_TO_FRIDAY, type WorkingDays } from '../../contracts/working-days.ts';
import { CALENDARS_STREAM } from '../../domain/calendars.ts';
import type { Fold } from '../../domain/decider.ts';
import { workingDaysOf } from '../calendars/holidays.ts';
import { type Correction, countedAt } from '../clock/corrections.ts';
import type { Core } from '../core.ts';
import type { Journal } from '../journal/journal.ts';

/** A calendar as one edit left it. */
export interface CalendarVersion {
  /** `''` for the first, which also answers for the time before it was made. */
  since: string;
  works: WorkingDays;
}

interface Edit {
  at: string;
  position: string;
  definition: CalendarDefinition;
}

/** By calendar id, oldest first. */
type Edits = ReadonlyMap<string, Edit[]>;
type Log = Pick<Core, 'journal'>;

export const NO_CALENDAR: CalendarVersion = { since: '', works: MONDAY_TO_FRIDAY };
/** A calendar that never existed is not guessed at. */
const UNKNOWN: CalendarVersion = { since: '', works: () => false };

const editsFold: Fold<Edits, CalendarEvent> = {
  initial: new Map(),
  evolve(edits, event) {
    if (event.type === 'CalendarDeleted') return edits;
    const { calendarId, definition } = event.data;
    const edit = { at: event.at, position: event.position, definition };
    return new Map(edits).set(calendarId, [...(edits.get(calendarId) ?? []), edit]);
  },
};

/** Those who ask side by side share one read, which starts after the last of them has asked. */
function readerOf(journal: Journal): () => Promise<Edits> {
  const stream = journal.open(CALENDARS_STREAM, editsFold);
  let coming: Promise<Edits> | null = null;
  return () =>
    (coming ??= Promise.resolve().then(() => {
      coming = null;
      return stream.refresh();
    }));
}

const readers = new WeakMap<Journal, () => Promise<Edits>>();
const prepared = new WeakMap<Edit, Promise<WorkingDays>>();

async function editsOf({ journal }: Log, calendarId: string): Promise<Edit[]> {
  const read = readers.get(journal) ?? readerOf(journal);
  readers.set(journal, read);
  return (await read()).get(calendarId) ?? [];
}

function worksOf(edit: Edit): Promise<WorkingDays> {
  const works = prepared.get(edit) ?? workingDaysOf(edit.definition);
  prepared.set(edit, works);
  return works;
}

/** The schedule's calendar as it is now. Its `works` stays the same function until it is edited. */
export async function presentCalendar(
  core: Log,
  { calendarId }: Pick<Schedule, 'calendarId'>,
): Promise<CalendarVersion> {
  if (calendarId === null) return NO_CALENDAR;
  const edits = await editsOf(core, calendarId);
  const last = edits.at(-1);
  if (!last) return UNKNOWN;
  return { since: edits.length > 1 ? last.at : '', works: await worksOf(last) };
}

/** The versions of a calendar that have held since `after`, oldest first. There is at least one. */
export async function calendarVersions(
  core: Log,
  calendarId: string,
  after: string,
  corrections: Correction[],
): Promise<CalendarVersion[]> {
  let held: { since: string; edit: Edit }[] = [];
  for (const edit of await editsOf(core, calendarId)) {
    const at = countedAt(corrections, edit);
    const previous = held.at(-1)?.since;
    if (previous === undefined || at <= after) held = [{ since: '', edit }];
    else held.push({ since: at > previous ? at : previous, edit });
  }
  if (held.length === 0) return [UNKNOWN];
  return Promise.all(held.map(async ({ since, edit }) => ({ since, works: await worksOf(edit) })));
}
