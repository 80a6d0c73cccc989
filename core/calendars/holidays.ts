// Public holidays, from date-holidays. Its data is under CC BY-SA 4.0.
import type Holidays from 'date-holidays';
import type { HolidaysTypes } from 'date-holidays';
import type { CalendarDefinition, Place } from '../../contracts/calendars.ts';
import type { WorkingDays } from '../../contracts/working-days.ts';

export interface DayOff {
  date: string;
  name: string;
}

type Library = typeof Holidays;
type Location = HolidaysTypes.Country;
type Days = Pick<CalendarDefinition, 'weekend' | 'country' | 'region' | 'holidays'>;
/** The names of a year's public holidays, by date. */
type HolidaysIn = (year: number) => Map<string, string>;

const OWN_DAY = 'Company holiday';
const DAY_MS = 86_400_000;
/** Jewish and Islamic holidays run from one evening to another, which the library puts at 18:00. */
const EVENING_MS = 18 * 3_600_000;
const MOST_REMEMBERED = 2000;

/** A year of a lunar calendar takes tens of milliseconds. */
const remembered = new Map<string, DayOff[]>();

/** It takes over 20 MB, so it is loaded when a calendar first names a country. */
async function library(): Promise<Library> {
  return (await import('date-holidays')).default;
}

function byName(a: Place, b: Place): number {
  return a.name.localeCompare(b.name, 'en');
}

export async function countries(): Promise<Place[]> {
  const names = new (await library())().getCountries('en');
  return Object.entries(names)
    .map(([code, name]) => ({ code, name }))
    .sort(byName);
}

/** A country's states, and the parts of them that have holidays of their own, such as `BY-A`. */
function regionsIn(Library: Library, country: string): (Place & { location: Location })[] {
  const index = new Library();
  if (!Object.hasOwn(index.getCountries(), country)) return [];
  return Object.entries(index.getStates(country, 'en') ?? {}).flatMap(([state, name]) => [
    { code: state, name, location: { country, state } },
    ...Object.entries(index.getRegions(country, state, 'en') ?? {}).map(([region, part]) => ({
      code: `${state}-${region}`,
      name: `${name}: ${part}`,
      location: { country, state, region },
    })),
  ]);
}

/** None for a country that is not known. */
export async function regionsOf(country: string): Promise<Place[]> {
  return regionsIn(await library(), country)
    .map(({ code, name }) => ({ code, name }))
    .sort(byName);
}

/** The library calls some days in lieu bank holidays, such as that of Veterans Day in the US. */
function isPublic({ type, substitute }: HolidaysTypes.Holiday): boolean {
  return type === 'public' || (type === 'bank' && substitute === true);
}

/** The days that a holiday covers from their start until the evening. Half a day off is not one. */
function wholeDays({ start, end, name }: HolidaysTypes.Holiday): DayOff[] {
  const days: DayOff[] = [];
  const first = Math.ceil(start.getTime() / DAY_MS) * DAY_MS;
  for (let day = first; day + EVENING_MS <= end.getTime(); day += DAY_MS) {
    days.push({ date: new Date(day).toISOString().slice(0, 10), name });
  }
  return days;
}

/** The library would take a place that it does not know for one without holidays. */
function locate(Library: Library, country: string, region: string | null): Location {
  if (!Object.hasOwn(new Library().getCountries(), country))
    throw new Error(`No holidays are known for the country ${country}`);
  if (region === null) return { country };
  const found = regionsIn(Library, country).find(({ code }) => code === region);
  if (!found) throw new Error(`No holidays are known for the region ${region} of ${country}`);
  return found.location;
}

async function publicHolidays({ country, region }: Days): Promise<HolidaysIn> {
  if (country === null) return () => new Map();
  const Library = await library();
  // In UTC, a holiday's start and end read as the country's own wall clock.
  const rules = new Library(locate(Library, country, region), { timezone: 'UTC', languages: 'en' });

  function listedUnder(year: number): DayOff[] {
    const key = `${country} ${region} ${year}`;
    const days = remembered.get(key) ?? rules.getHolidays(year).filter(isPublic).flatMap(wholeDays);
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(key, days);
    return days;
  }

  // A holiday of several days can run on into the next year.
  return (year) =>
    new Map(
      [...listedUnder(year - 1), ...listedUnder(year)]
        .filter(({ date }) => date.startsWith(`${year}-`))
        .map(({ date, name }) => [date, name]),
    );
}

/** The country's public holidays and the company's own, in order. Some may fall on a weekend. */
export async function daysOff(definition: Days, year: number): Promise<DayOff[]> {
  const names = (await publicHolidays(definition))(year);
  for (const date of definition.holidays) {
    if (date.startsWith(`${year}-`) && !names.has(date)) names.set(date, OWN_DAY);
  }
  return [...names]
    .map(([date, name]) => ({ date, name }))
    .sort((a, b) => a.date.localeCompare(b.date));
}

export async function workingDaysOf(definition: Days): Promise<WorkingDays> {
  const holidaysIn = await publicHolidays(definition);
  const own = new Set(definition.holidays);
  const years = new Map<number, Map<string, string>>();
  return (day) => {
    if (definition.weekend.includes(day.weekday)) return false;
    const holidays = years.get(day.year) ?? holidaysIn(day.year);
    years.set(day.year, holidays);
    const date = day.toISODate() ?? '';
    return !own.has(date) && !holidays.has(date);
  };
}
