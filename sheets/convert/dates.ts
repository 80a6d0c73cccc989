import { IANAZone } from 'luxon';
import type { TableColumn } from '../../contracts/tables.ts';
import type { DateOrder } from '../../contracts/upload-rules.ts';
import type { NumberCell } from '../read/grid.ts';
import { quoted } from '../read/refusals.ts';
import { serialToText } from '../read/serial-dates.ts';
import { type DateText, isRealDay, parseDateText, USUAL_DATE } from './date-text.ts';
import { type Outcome, type Reading, ROUNDING_HINT, warnOnce } from './reading.ts';

const ISO_DATE = /^\d{4}-(?:0[1-9]|1[0-2])-[0-3]\d$/;
const ISO_DATETIME = /^\d{4}-(?:0[1-9]|1[0-2])-[0-3]\d (?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d$/;
/** 1927 to 2099. Outside it, a bare number is more likely a year, a period or a mistake. */
const SERIAL = /^(?:[1-6]\d{4}|7[0-2]\d{3}|730[0-4]\d|73050)(?:[.,]\d+)?$/;
const MIDNIGHT = '00:00:00';
const ORDER_NAMES = { DMY: 'day', MDY: 'month' };

/** Programs agree that 29 is 2029 and 69 is 1969, and disagree on the years between. */
function centuryInDoubt(year: number): boolean {
  return year >= 30 && year <= 68;
}

function startsWithRealDay(iso: string): boolean {
  const day = Number(iso.slice(8, 10));
  if (day >= 1 && day <= 28 && !iso.startsWith('0')) return true;
  return isRealDay(Number(iso.slice(0, 4)), Number(iso.slice(5, 7)), day);
}

function yearFirst(text: string, order: DateOrder | undefined): string {
  const [, first, , second = '', year, time = ''] = (order && USUAL_DATE.exec(text)) ?? [];
  if (first === undefined) return text;
  const [month, day] = order === 'DMY' ? [second, first] : [first, second];
  return `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}${time}`;
}

function parseDateOrSerial(text: string, reading: Reading): DateText | undefined {
  const serial = text.trim();
  if (!SERIAL.test(serial)) return parseDateText(text);
  const format = { date1904: reading.date1904, shows: 'date', showsFraction: false } as const;
  const date = serialToText(serial.replace(',', '.'), format) ?? '';
  warnOnce(reading, 'serial', () => {
    return `Numbers in date columns are read as spreadsheet dates: ${serial} is ${date}.`;
  });
  return parseDateText(date);
}

/** Rounds half up, with the carry that can reach the next day. */
function roundSeconds(date: string, time: string, scale: number): string {
  const units = Number(`0${time.slice(9, 9 + scale)}`) + (time.charAt(9 + scale) >= '5' ? 1 : 0);
  const carry = units === 10 ** scale ? 1000 : 0;
  const second = new Date(Date.parse(`${date}T${time.slice(0, 8)}Z`) + carry).toISOString();
  const fraction = carry ? '' : `.${String(units).padStart(scale, '0')}`.replace(/\.?0*$/, '');
  return second.replace('T', ' ').replace('.000Z', fraction);
}

function timestampFitter(
  column: TableColumn,
  reading: Reading,
): (date: string, time: string, offset: string | undefined) => Outcome {
  const offsetsAt = offsetFinder(reading.timeZone);
  const { zoned, scale } = column;
  return (date, time, offset) => {
    const understood = `${date} ${time}${offset ?? ''}`;
    // For a column without a time zone, an offset is accepted only if ignoring it and converting it
    // give the same value.
    if (offset && !zoned && !offsetsAt(date, time).includes(offsetMinutes(offset))) {
      const reason = `has an offset that is not ${reading.timeZone}'s, and the column holds no time zone`;
      return { reason, understood };
    }
    if (!offset && zoned) {
      const offsets = offsetsAt(date, time).length;
      const change = offsets === 0 ? 'does not exist' : 'occurs twice';
      const reason = `${change} in ${reading.timeZone}, because the clocks change. Add its offset`;
      if (offsets !== 1) return { reason, understood };
    }
    const kept = zoned ? (offset ?? '') : '';
    if (scale === undefined || time.length <= 9 + scale) return `${date} ${time}${kept}`;
    if (!reading.roundDecimals) {
      return {
        reason: `has more than ${scale} decimals of a second. ${ROUNDING_HINT}`,
        understood,
      };
    }
    reading.rounded++;
    return roundSeconds(date, time, scale) + kept;
  };
}

export function dateConverter(
  column: TableColumn,
  reading: Reading,
): (cell: string | NumberCell) => Outcome {
  const dateOnly = column.type === 'date';
  const plain = dateOnly ? ISO_DATE : ISO_DATETIME;
  const fitTimestamp = timestampFitter(column, reading);
  return (cell) => {
    const text = typeof cell === 'string' ? cell : cell.digits;
    const iso = yearFirst(text, reading.dateOrder);
    if (!column.zoned && plain.test(iso) && startsWithRealDay(iso)) return iso;
    const parsed = parseDateOrSerial(text, reading);
    if (!parsed) return { reason: dateOnly ? 'is not a date' : 'is not a date and time' };
    const order = reading.dateOrder ?? 'DMY';
    const date = parsed.readings[order];
    if (!date) return { reason: `is not a date with the ${ORDER_NAMES[order]} first` };
    if (parsed.shortYear !== undefined) {
      if (centuryInDoubt(parsed.shortYear)) {
        // The value is reported in the day order that was chosen, so that the user has only the
        // century to correct.
        const day = new Date(date).toUTCString().slice(5, 12);
        const clock = parsed.time ? ` ${parsed.time}${parsed.offset ?? ''}` : '';
        const reason = 'could be in either century. Write the year with four digits';
        return { reason, understood: `${day}${parsed.shortYear}${clock}` };
      }
      warnOnce(
        reading,
        'short year',
        () => `Some years have two digits: ${quoted(text)} is ${date}.`,
      );
    }
    const { time = MIDNIGHT, offset } = parsed;
    if (!dateOnly) return fitTimestamp(date, time, offset);
    if (time === MIDNIGHT) return date;
    const understood = `${date} ${time}${offset ?? ''}`;
    return { reason: 'has a time of day, and the column holds only dates', understood };
  };
}

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

function offsetMinutes(offset: string): number {
  const minutes = Number(offset.slice(1, 3)) * 60 + Number(offset.slice(4));
  return offset.startsWith('-') ? -minutes : minutes;
}

/**
 * The offsets, in minutes, that a wall-clock time can have in a zone: none when the clocks skip it,
 * and two when they repeat it.
 */
function offsetFinder(timeZone: string): (date: string, time: string) => number[] {
  const zone = IANAZone.create(timeZone);
  const nearDay = new Map<string, number[]>();
  return (date, time) => {
    let near = nearDay.get(date);
    if (!near) {
      const midnight = Date.parse(date);
      near = [...new Set([zone.offset(midnight - DAY_MS), zone.offset(midnight + 2 * DAY_MS)])];
      nearDay.set(date, near);
    }
    if (near.length === 1) return near;
    const wall = Date.parse(`${date}T${time.slice(0, 8)}Z`);
    return near.filter((offset) => zone.offset(wall - offset * MINUTE_MS) === offset);
  };
}
