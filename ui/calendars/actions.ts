import type { CalendarPreview } from '../../contracts/calendars.ts';
import { request } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

/** The data provider's method for calendars. */
export const calendarActions = {
  previewCalendar: (draft: object): Promise<CalendarPreview> =>
    request('POST', apiPath('calendars/preview'), draft),
};
