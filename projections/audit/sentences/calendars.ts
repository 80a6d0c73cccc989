import type { AuditEvent } from '../../../contracts/audit.ts';
import type { CalendarDefinition, CalendarEvent } from '../../../contracts/calendars.ts';
import { edits, fieldNames, named, type NamedResource, type Sentences, settings } from './entry.ts';

function calendar({ calendarId }: CalendarEvent['data'], resourceName: string): NamedResource {
  return { resourceType: 'calendar', resourceId: calendarId, resourceName };
}

/** The list of own days can be long, so only the days that came and went are shown. */
function changesOf(
  { holidays, ...before }: Partial<CalendarDefinition>,
  after: CalendarDefinition,
): AuditEvent['changes'] {
  if (!holidays) return edits(before, after);
  const [old, current] = [new Set(holidays), new Set(after.holidays)];
  const daysOffAdded = after.holidays.filter((day) => !old.has(day));
  const daysOffRemoved = holidays.filter((day) => !current.has(day));
  return [...edits(before, after), ...settings({ daysOffAdded, daysOffRemoved })];
}

export const calendarSentences: Sentences<CalendarEvent['type']> = {
  CalendarCreated({ data }, who) {
    const resource = calendar(data, data.definition.name);
    const changes = settings(data.definition);
    return { summary: `${who} created ${named(resource)}`, resource, changes };
  },

  CalendarUpdated({ data }, who) {
    const { before, definition } = data;
    const resource = calendar(data, definition.name);
    return {
      summary: `${who} changed ${fieldNames(before)} of ${named(resource)}`,
      resource,
      changes: changesOf(before, definition),
    };
  },

  CalendarDeleted({ data }, who) {
    const resource = calendar(data, data.name);
    return { summary: `${who} deleted ${named(resource)}`, resource };
  },
};
