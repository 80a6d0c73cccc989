import type { z } from 'zod';
import type { CalendarDefinition, updateCalendar } from '../../contracts/calendars.ts';
import { notFound } from '../../contracts/errors.ts';
import { type Calendar, type CalendarCommand, calendarDecider } from '../../domain/calendars.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import type { Prepared } from '../journal/stream.ts';
import { calendarStream } from './load.ts';
import { checkPlace } from './places.ts';

async function execute(
  core: Core,
  id: string,
  command: Prepared<CalendarCommand>,
  cause: Cause,
): Promise<Calendar> {
  const { state } = await calendarStream(core).execute(calendarDecider, command, cause);
  const calendar = state.get(id);
  if (!calendar) throw notFound('Calendar');
  return calendar;
}

export async function addCalendar(
  core: Core,
  definition: CalendarDefinition,
  cause: Cause,
): Promise<Calendar> {
  const id = cause.commandId;
  await checkPlace(definition);
  return execute(core, id, { type: 'Create', id, definition }, cause);
}

export function editCalendar(
  core: Core,
  { id, definition }: Calendar,
  { version, ...changes }: z.infer<typeof updateCalendar>,
  cause: Cause,
): Promise<Calendar> {
  async function prepare(): Promise<CalendarCommand> {
    if (changes.country === undefined && changes.region === undefined)
      return { type: 'Edit', id, changes, version };
    // The two are written together, so that no other edit can leave a region in the wrong country.
    const { country = definition.country } = changes;
    const { region = country === definition.country ? definition.region : null } = changes;
    await checkPlace({ country, region });
    return { type: 'Edit', id, changes: { ...changes, country, region }, version };
  }
  return execute(core, id, prepare, cause);
}

/** `usedBy` names reports whose schedules follow it, which the read models know. */
export function deleteCalendar(
  core: Core,
  { id }: Calendar,
  usedBy: string[],
  cause: Cause,
): Promise<Calendar> {
  return execute(core, id, { type: 'Delete', id, usedBy }, cause);
}
