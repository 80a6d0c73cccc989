import { digitsEnd, MINUS, ZERO } from '../numbers.ts';

export const DATE_LENGTH = '2026-03-04'.length;
export const DATETIME_LENGTH = '2026-03-04 09:05:00'.length;

const SPACE = 0x20;
const POINT = 0x2e;
const COLON = 0x3a;
const DAY_SECONDS = 86_400;
const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
/** The serial of the last day of February in the year 0. */
const SERIAL_BASE = -693_900;
/** 1 March 1900. Before it, Excel counts a 29 February that never was, and other readers do not. */
const FIRST_SERIAL = 61;
/** Anything later in 9999 is rounded up into a year that Excel cannot show. */
const LAST_SERIAL = 2_958_466 - 0.0005 / DAY_SECONDS;

/** NaN unless both bytes are digits, which fails every later comparison. */
function twoDigits(bytes: Uint8Array, at: number): number {
  const tens = (bytes[at] ?? 0) - ZERO;
  const ones = (bytes[at + 1] ?? 0) - ZERO;
  return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? tens * 10 + ones : NaN;
}

function daysIn(year: number, month: number): number {
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return month === 2 && leap ? 29 : (DAYS_IN_MONTH[month - 1] ?? 0);
}

/** Counts years from March, which puts each leap day last. Several times quicker than Date.UTC. */
function daysBefore(year: number, month: number): number {
  const years = month > 2 ? year : year - 1;
  const months = (month + 9) % 12;
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  return years * 365 + leapDays + Math.floor((months * 153 + 2) / 5);
}

/** Excel's number for a date; nothing if the cell is no date that Excel can hold. */
export function dateSerial(bytes: Uint8Array, start: number, end: number): number | undefined {
  if (end - start !== DATE_LENGTH) return undefined;
  if (bytes[start + 4] !== MINUS || bytes[start + 7] !== MINUS) return undefined;
  const year = twoDigits(bytes, start) * 100 + twoDigits(bytes, start + 2);
  const month = twoDigits(bytes, start + 5);
  const day = twoDigits(bytes, start + 8);
  if (!(year >= 1900 && day >= 1 && day <= daysIn(year, month))) return undefined;
  const serial = SERIAL_BASE + daysBefore(year, month) + day;
  return serial >= FIRST_SERIAL ? serial : undefined;
}

export function datetimeSerial(bytes: Buffer, start: number, end: number): number | undefined {
  const secondsEnd = start + DATETIME_LENGTH;
  if (end < secondsEnd || bytes[start + DATE_LENGTH] !== SPACE) return undefined;
  if (bytes[start + 13] !== COLON || bytes[start + 16] !== COLON) return undefined;
  const days = dateSerial(bytes, start, start + DATE_LENGTH);
  const hour = twoDigits(bytes, start + 11);
  const minute = twoDigits(bytes, start + 14);
  const second = twoDigits(bytes, start + 17);
  if (days === undefined || !(hour < 24 && minute < 60 && second < 60)) return undefined;
  const seconds = hour * 3600 + minute * 60 + second + fraction(bytes, secondsEnd, end);
  const serial = days + seconds / DAY_SECONDS;
  return serial < LAST_SERIAL ? serial : undefined;
}

function fraction(bytes: Buffer, start: number, end: number): number {
  if (start === end) return 0;
  const isFraction = bytes[start] === POINT && digitsEnd(bytes, start + 1) === end;
  return isFraction ? Number(bytes.toString('latin1', start, end)) : NaN;
}
