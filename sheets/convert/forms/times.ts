import { FixedOffsetZone, IANAZone, Info } from 'luxon';
import type { TableColumn } from '../../../contracts/tables.ts';
import { parseDateText } from '../date-text.ts';
import type { FormConverter, Reading } from '../reading.ts';
import { clockText, DAY, fitSeconds, HOUR, parseClock } from './clock.ts';

interface Time {
  length: bigint;
  offset?: string;
}

/** Spreadsheets and Access keep a time of day on one of these days. */
const DAY_ZERO = /^(?:1899-12-3[01][ T]|T)/;
const DURATION = /^(-)?(?:(\d\d?) )?(\S+)$/;
/** MySQL's `TIME` ends just short of this. */
const TOO_LONG = 839n * HOUR;

/** `9:5:3` is 9:05:03. Alone, `9:5` could have lost its last zero. */
function withTwoDigits(text: string): string {
  return /^\d+:\d\d?:\d\d?$/.test(text) ? text.replace(/:(?=\d\b)/g, ':0') : text;
}

function parseTimeOfDay(written: string): Time | undefined {
  const text = written.replace(DAY_ZERO, '').replace(/^(\d\d)(\d\d)(\d\d)$/, '$1:$2:$3');
  if (parseClock(text) === DAY) return { length: DAY };
  const { time = '', offset } = parseDateText(`2000-01-01 ${text}`) ?? {};
  const length = parseClock(time);
  return length === undefined ? undefined : { length, offset };
}

function parseDuration(text: string): Time | undefined {
  const [, minus, days = '0', clock = ''] = DURATION.exec(text) ?? [];
  const length = parseClock(clock);
  if (length === undefined) return parseTimeOfDay(text);
  return { length: (minus ? -1n : 1n) * (BigInt(days) * DAY + length) };
}

/** A time without a day has its zone's offset only if the clocks there do not change. */
function steadyOffset(timeZone: string): string | undefined {
  if (Info.hasDST(timeZone)) return undefined;
  return FixedOffsetZone.instance(IANAZone.create(timeZone).offset(Date.now())).formatOffset(
    0,
    'short',
  );
}

export function timeConverter(column: TableColumn, reading: Reading): FormConverter {
  const { form, zoned, scale = 0, declaredType } = column;
  const ownOffset = steadyOffset(reading.timeZone);
  return (written) => {
    const text = withTwoDigits(written.trim());
    // 1230 is half past twelve as a time of day. As a duration it could be anything.
    const time =
      form === 'duration'
        ? parseDuration(text)
        : parseTimeOfDay(text.replace(/^(\d\d)(\d\d)$/, '$1:$2'));
    if (!time) return { reason: 'is not a time such as 09:05 or 9:05:30 PM' };
    const offset = time.offset ?? ownOffset;
    if (zoned && offset === undefined) {
      return {
        reason: `needs an offset such as +01:00, because the clocks change in ${reading.timeZone}`,
      };
    }
    if (!zoned && offset !== ownOffset) {
      return { reason: 'has an offset, and the column holds no time zone' };
    }
    const length = fitSeconds(time.length, scale, reading);
    if (typeof length !== 'bigint') return length;
    if (length >= TOO_LONG || length <= -TOO_LONG)
      return { reason: `is outside the range of ${declaredType}` };
    return clockText(length) + (zoned ? offset : '');
  };
}
