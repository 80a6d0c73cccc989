import { type Problem, type Reading, ROUNDING_HINT } from '../reading.ts';

/** Lengths of time are counted in nanoseconds. */
export const SECOND = 1_000_000_000n;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;
export const DAY = 24n * HOUR;

const CLOCK = /^(\d{1,10}):([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,9}))?)?$/;

/** Reads `26:30` or `1:05:00.25`. */
export function parseClock(text: string): bigint | undefined {
  const [, hours, minutes = '', seconds = '0', fraction = ''] = CLOCK.exec(text) ?? [];
  if (hours === undefined) return undefined;
  const whole = BigInt(hours) * HOUR + BigInt(minutes) * MINUTE + BigInt(seconds) * SECOND;
  return whole + BigInt(fraction.padEnd(9, '0'));
}

export function clockText(length: bigint): string {
  const size = length < 0n ? -length : length;
  const fields = [size / HOUR, (size / MINUTE) % 60n, (size / SECOND) % 60n];
  const clock = fields.map((field) => String(field).padStart(2, '0')).join(':');
  const fraction = `.${String(size % SECOND).padStart(9, '0')}`.replace(/\.?0*$/, '');
  return `${length < 0n ? '-' : ''}${clock}${fraction}`;
}

/** Refuses, or rounds, the decimals of a second that the column does not keep. */
export function fitSeconds(length: bigint, scale: number, reading: Reading): bigint | Problem {
  const step = 10n ** BigInt(9 - scale);
  if (length % step === 0n) return length;
  if (!reading.roundDecimals) {
    return { reason: `has more than ${scale} decimals of a second. ${ROUNDING_HINT}` };
  }
  reading.rounded++;
  return ((length + (length < 0n ? -step : step) / 2n) / step) * step;
}
