// All calendars share one stream, so that one append settles that a name is free.
import {
  type CalendarDefinition,
  type CalendarEvent,
  calendarMessages,
  MAX_CALENDARS,
} from '../contracts/calendars.ts';
import type { Recorded } from '../contracts/envelope.ts';
import { conflict, notFound } from '../contracts/errors.ts';
import { checkVersion, type Decider, difference } from './decider.ts';
import { checkUnused, existing, isNameTaken, type Registered, withEntry } from './register.ts';

export const CALENDARS_STREAM = 'calendars';

/** A deleted one keeps its last definition. */
export type Calendar = Registered<CalendarDefinition>;
export type Calendars = ReadonlyMap<string, Calendar>;

export type CalendarCommand =
  | { type: 'Create'; id: string; definition: CalendarDefinition }
  | { type: 'Edit'; id: string; changes: Partial<CalendarDefinition>; version?: number }
  /** `usedBy` names the reports whose schedules follow it. */
  | { type: 'Delete'; id: string; usedBy: string[] };

function checkName(calendars: Calendars, id: string, name: string): void {
  if (isNameTaken(calendars, id, name))
    throw conflict('duplicate', calendarMessages.nameTaken(name), 'name');
}

function decide(command: CalendarCommand, calendars: Calendars): CalendarEvent[] {
  const calendarId = command.id;
  if (command.type === 'Create') {
    if (calendars.has(calendarId)) return [];
    checkName(calendars, calendarId, command.definition.name);
    if (existing(calendars).length >= MAX_CALENDARS)
      throw conflict('too_many', calendarMessages.tooMany);
    return [{ type: 'CalendarCreated', data: { calendarId, definition: command.definition } }];
  }

  const calendar = calendars.get(calendarId);
  if (!calendar || calendar.deleted) throw notFound('Calendar');
  if (command.type === 'Delete') {
    checkUnused('calendar', command.usedBy);
    return [{ type: 'CalendarDeleted', data: { calendarId, name: calendar.definition.name } }];
  }

  checkVersion(command.version, calendar.version);
  const change = difference(calendar.definition, command.changes);
  if (!change) return [];
  const definition = { ...calendar.definition, ...change.after };
  checkName(calendars, calendarId, definition.name);
  const version = calendar.version + 1;
  return [
    { type: 'CalendarUpdated', data: { calendarId, version, definition, before: change.before } },
  ];
}

function evolve(calendars: Calendars, event: Recorded<CalendarEvent>): Calendars {
  const id = event.data.calendarId;
  const calendar = calendars.get(id);
  switch (event.type) {
    case 'CalendarCreated': {
      const { definition } = event.data;
      const created = { id, definition, deleted: false, version: 1, createdAt: event.at };
      return withEntry(calendars, created);
    }
    case 'CalendarUpdated': {
      const { definition, version } = event.data;
      return withEntry(calendars, calendar && { ...calendar, definition, version });
    }
    case 'CalendarDeleted':
      return withEntry(calendars, calendar && { ...calendar, deleted: true });
  }
}

export const calendarDecider: Decider<CalendarCommand, Calendars, CalendarEvent> = {
  initial: new Map(),
  decide,
  evolve,
};
