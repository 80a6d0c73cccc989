import {
  type Calendar,
  calendarDecider,
  type Calendars,
  CALENDARS_STREAM,
} from '../../domain/calendars.ts';
import type { Basics } from '../basics.ts';
import { keptStream } from '../journal/kept-stream.ts';

type Reader = Pick<Basics, 'journal'>;

export const calendarStream = keptStream(CALENDARS_STREAM, calendarDecider);

export function loadCalendars(core: Reader): Promise<Calendars> {
  return calendarStream(core).refresh();
}

/** A deleted calendar is given too, marked `deleted`, since a schedule may have taken it meanwhile. */
export async function loadCalendar(core: Reader, id: string): Promise<Calendar | null> {
  return (await loadCalendars(core)).get(id) ?? null;
}
