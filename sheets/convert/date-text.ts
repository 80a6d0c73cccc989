import type { DateOrder } from '../../contracts/upload-rules.ts';
import { isWeekday, monthNamed } from './month-names.ts';

/** What a written date means under each order that it allows. */
export interface DateText {
  readings: Record<DateOrder, string | undefined>;
  /** `09:05:00`, with a fraction when there is one. */
  time: string | undefined;
  /** `+02:00` */
  offset: string | undefined;
  /** The year, when only two digits of it are written. */
  shortYear: number | undefined;
  /** As in 25-03-04, which could also start with the year. */
  yearInDoubt: boolean;
}

type Day = Pick<DateText, 'readings' | 'shortYear' | 'yearInDoubt'>;

const LONGEST = 80;
const TIME =
  /^(.+?)(?:T|,? (?:at |um )?)(\d{1,2})(?::(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?|(?= ?[ap]\.?m))(?: ?([ap])\.? ?m\.?)?(?: ?(Z|UTC|GMT)? ?(?:([+-])(\d\d?):?(\d\d)?)?)$/i;
const YEAR_FIRST =
  /^(\d{4})(?:([-/.]) ?(\d\d?)\2 ?(\d\d?)\.?|[年년] ?(\d\d?)[月월] ?(\d\d?)[日일]|(\d\d)(\d\d))$/;
const YEAR_LAST = /^(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?$/;
/** The usual way to write a date that is not ISO, which has fast paths of its own. */
export const USUAL_DATE = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})( \d\d:\d\d:\d\d)?$/;
const FILLERS = /(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de|the|den)\b/gi;
const MONTH_DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

const two = (value: string | number): string => String(value).padStart(2, '0');

export function isRealDay(year: number, month: number, day: number): boolean {
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const last = month === 2 && leap ? 29 : (MONTH_DAYS[month - 1] ?? 0);
  return year >= 1 && day >= 1 && day <= last;
}

function isoDay(year: string, month: string | number, day: string): string | undefined {
  const century = Number(year) < 50 ? '20' : '19';
  const full = year.length === 2 ? century + year : year;
  const real = isRealDay(Number(full), Number(month), Number(day));
  return real ? `${full}-${two(month)}-${two(day)}` : undefined;
}

function certain(year: string, month: string | number, day: string): Day {
  const date = isoDay(year, month, day);
  const shortYear = year.length === 2 ? Number(year) : undefined;
  return { readings: { DMY: date, MDY: date }, shortYear, yearInDoubt: false };
}

function dayWithMonthName(text: string): Day | undefined {
  const spaced = text.replace(FILLERS, ' ');
  if (/[^\p{L}\p{M}\d ,./'-]/u.test(spaced)) return undefined;
  const all: string[] = spaced.match(/[\p{L}\p{M}]+|\d+/gu) ?? [];
  const words = all.length === 4 && isWeekday(all[0] ?? '') ? all.slice(1) : all;
  const named = words.findIndex((word) => /\D/.test(word));
  const [first = '', second = ''] = words.filter((word) => /\d/.test(word));
  const [year, day] = first.length === 4 && named === 1 ? [first, second] : [second, first];
  if (words.length !== 3 || named > 1 || !/^\d\d?$/.test(day) || !/^(\d\d){1,2}$/.test(year)) {
    return undefined;
  }
  const month = monthNamed(words[named] ?? '');
  return month === undefined ? undefined : certain(year, month, day);
}

function parseDay(text: string): Day | undefined {
  const iso = YEAR_FIRST.exec(text);
  if (iso)
    return certain(
      iso[1] ?? '',
      iso[3] ?? iso[5] ?? iso[7] ?? '',
      iso[4] ?? iso[6] ?? iso[8] ?? '',
    );
  const [, first, separator, second = '', year = ''] = YEAR_LAST.exec(text) ?? [];
  if (first === undefined) return /\p{L}/u.test(text) ? dayWithMonthName(text) : undefined;
  const short = year.length === 2;
  return {
    readings: { DMY: isoDay(year, second, first), MDY: isoDay(year, first, second) },
    shortYear: short ? Number(year) : undefined,
    yearInDoubt: short && separator === '-' && first.length === 2 && !!isoDay(first, second, year),
  };
}

function parseClock(found: RegExpExecArray): Pick<DateText, 'time' | 'offset'> | undefined {
  const [, , written, minute = '00', second = '00', digits = '', half, utc, sign] = found;
  const [offsetHours = '0', offsetMinutes = '00'] = found.slice(9);
  if (half && Number(written) > 12) return undefined;
  const afternoon = half?.toLowerCase() === 'p' ? 12 : 0;
  const hour = half ? (Number(written) % 12) + afternoon : Number(written);
  if (hour > 23 || minute > '59' || second > '59') return undefined;
  if (Number(offsetHours) > 14 || offsetMinutes > '59') return undefined;
  const fraction = `.${digits}`.replace(/\.?0*$/, '');
  const offset = `${sign ?? '+'}${two(offsetHours)}:${offsetMinutes}`;
  return {
    time: `${two(hour)}:${minute}:${second}${fraction}`,
    offset: (utc ?? sign) ? offset : undefined,
  };
}

export function parseDateText(written: string): DateText | undefined {
  if (written.length > LONGEST) return undefined;
  const text = written
    .replace(/[\u200e\u200f]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^'/, '');
  const timed = TIME.exec(text);
  const clock = timed ? parseClock(timed) : { time: undefined, offset: undefined };
  const day = parseDay(timed?.[1] ?? text);
  if (!clock || !day || !(day.readings.DMY ?? day.readings.MDY)) return undefined;
  const { readings, shortYear, yearInDoubt } = day;
  return { readings, time: clock.time, offset: clock.offset, shortYear, yearInDoubt };
}
