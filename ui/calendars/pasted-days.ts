// Reads a column of dates, as people paste one from a spreadsheet.
import { calendarMessages, MAX_OWN_DAYS } from '../../contracts/calendars.ts';
import { isoDate } from '../../contracts/fields.ts';
import { shorten } from '../../contracts/shorten.ts';

const MONTHS = [
  ...['january', 'february', 'march', 'april', 'may', 'june', 'july'],
  ...['august', 'september', 'october', 'november', 'december'],
];

const LONGEST_DATE = 40;
const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$/;
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/;
const DAY_AND_NAME = /^(\d{1,2})[-. ]+([a-z]{3,})[-. ]+(\d{4})$/;
const NAME_AND_DAY = /^([a-z]{3,})\.? +(\d{1,2}) +(\d{4})$/;

type Parts = [year?: string, month?: string, day?: string];

function monthNamed(name = ''): string {
  return String(MONTHS.findIndex((month) => month.startsWith(name)) + 1);
}

function partsOf(text: string): Parts[] {
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return [[yearFirst[1], yearFirst[2], yearFirst[3]]];
  const dayAndName = DAY_AND_NAME.exec(text);
  if (dayAndName) return [[dayAndName[3], monthNamed(dayAndName[2]), dayAndName[1]]];
  const nameAndDay = NAME_AND_DAY.exec(text);
  if (nameAndDay) return [[nameAndDay[3], monthNamed(nameAndDay[1]), nameAndDay[2]]];
  const [, first, second, year] = YEAR_LAST.exec(text) ?? [];
  return [
    [year, second, first],
    [year, first, second],
  ];
}

/** Every date that the text can mean. */
function readingsOf(text: string): string[] {
  if (text.length > LONGEST_DATE) return [];
  const withoutMidnight = text.toLowerCase().replace(/[ t]0?0:00(:00)?$/, '');
  const dates = partsOf(withoutMidnight).map(
    ([year, month = '', day = '']) => `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`,
  );
  return [...new Set(dates)].filter((date) => isoDate.safeParse(date).success);
}

export type PastedDays = { days: string[]; problem?: undefined } | { problem: string };

/** Takes dates on lines of their own, or between commas, semicolons or tabs. It never guesses. */
export function readDays(pasted: string): PastedDays {
  const cells = pasted
    // The comma of "Dec 24, 2026" does not end a date.
    .replace(/([a-z]\.? \d{1,2}), ?(\d{4})/gi, '$1 $2')
    .split(/[\n\r\t,;]/)
    .map((cell) => cell.trim())
    .filter(Boolean);
  if (cells.length > MAX_OWN_DAYS) return { problem: calendarMessages.tooManyDays };

  const days: string[] = [];
  for (const cell of cells) {
    const [day, other] = readingsOf(cell);
    if (!day) return { problem: `"${shorten(cell, 80)}" is not a date. Write it like 2026-12-24.` };
    if (other)
      return { problem: `"${cell}" can be read two ways. Write it as ${day} or as ${other}.` };
    days.push(day);
  }
  return { days };
}
