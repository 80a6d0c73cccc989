import { useGetList } from 'react-admin';
import { type CalendarName, MAX_CALENDARS } from '../../../contracts/calendars.ts';

interface Calendars {
  /** `undefined` until they have come. */
  calendars: CalendarName[] | undefined;
  hasFailed: boolean;
}

export function useCalendars(enabled = true): Calendars {
  const { data, error } = useGetList<CalendarName>(
    'calendarNames',
    { pagination: { page: 1, perPage: MAX_CALENDARS }, sort: { field: 'name', order: 'ASC' } },
    { enabled },
  );
  return { calendars: data, hasFailed: error !== null };
}

export function useCalendarName(calendarId: string | null | undefined): string | undefined {
  const { calendars } = useCalendars(Boolean(calendarId));
  return calendars?.find(({ id }) => id === calendarId)?.name;
}
