import { type CalendarDefinition, calendarMessages } from '../../contracts/calendars.ts';
import { invalid } from '../../contracts/errors.ts';
import { countries, regionsOf } from './holidays.ts';

/** Refuses a country or a region whose holidays are not known. It would pass for having none. */
export async function checkPlace({
  country,
  region,
}: Pick<CalendarDefinition, 'country' | 'region'>): Promise<void> {
  if (country === null) {
    if (region !== null) throw invalid({ country: calendarMessages.regionAlone });
    return;
  }
  const known = (await countries()).find(({ code }) => code === country);
  if (!known) throw invalid({ country: calendarMessages.unknownCountry(country) });
  if (region !== null && !(await regionsOf(country)).some(({ code }) => code === region))
    throw invalid({ region: calendarMessages.unknownRegion(region, known.name) });
}
