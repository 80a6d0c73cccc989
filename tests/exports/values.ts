/**
 * Values to put into a database, each with what must come out. That follows from how the value was
 * made, or is written out: nothing here uses Almanac's code.
 */
import fc from 'fast-check';

export interface Value {
  /** What is inserted, as a string literal unless `sql` is given. */
  input: string | null;
  sql?: string;
  /** SQLite holds it as a number, in a column that comes out as text. */
  isStoredNumber?: boolean;
  /** In a page of rows. */
  page: string | boolean | null;
  csv: string;
  /** In a workbook. A date is its serial number. */
  cell: string | number | boolean | null;
}

export const SEED = Number(process.env.EXPORT_SEED ?? 1);
export const NULL: Value = { input: null, page: null, csv: '', cell: null };

function some<T>(arbitrary: fc.Arbitrary<T>, count = 8): T[] {
  return fc.sample(arbitrary, { seed: SEED, numRuns: count });
}

export function text(shown: string, input = shown): Value {
  return { input, page: shown, csv: shown.replace(/^[=+\-@\t\r]/, "'$&"), cell: shown };
}

export function texts(...values: string[]): Value[] {
  return values.map((value) => text(value));
}

export function number(shown: string, input = shown): Value {
  return { input, page: shown, csv: shown, cell: Number(shown) };
}

export function numbers(...values: string[]): Value[] {
  return values.map((value) => number(value));
}

/** A number that a workbook must keep as text. */
export function long(shown: string, input = shown): Value {
  return { input, page: shown, csv: shown, cell: shown };
}

export function truth(value: boolean, input: string): Value {
  return { input, page: value, csv: String(value), cell: value };
}

/** The same value, inserted by this SQL. */
export function from(sql: string, value: Value): Value {
  return { ...value, sql };
}

// prettier-ignore
const AWKWARD_TEXTS = [
  '', ' ', ' a ', ',', ';', '"', '""', 'a,"b"', "'", "'=1", '\t', '\n', '\r', '\r\n', 'a\r\nb\n',
  '=1+1', '+1', '-1', '-', '@a', '\t=1', '=a,b', '\\', '\\N', '\\.', '\\t', 'a\\', 'NULL', 'true',
  '007', '1e5', '12345678901234567890', '2025-03-04', '#N/A', '<a>&amp;', ']]>', '\x01', '\x0b\x1f',
  '\x7f\u0085', '\u00a0', '\u2028', '\ufeff', '\ufeffa', '\uffff', '_x000D_', '_x005F_', '_x0041\x01',
  '_x0041_x0042_', 'Plzeň', '日本語', '😀',
];
const unit = fc.oneof(
  fc.constantFrom(...AWKWARD_TEXTS),
  fc.string({ unit: 'grapheme', maxLength: 1 }),
);
export const TEXTS = texts(...AWKWARD_TEXTS, ...some(fc.string({ unit, maxLength: 6 })));

export function integers(min: bigint, max: bigint): Value[] {
  const edges = [0n, -1n, 10n ** 15n - 1n, 10n ** 15n, 4000123412341237n, -(2n ** 53n) - 1n];
  return [min, max, ...edges, ...some(fc.bigInt({ min, max }), 4)]
    .filter((value) => value >= min && value <= max)
    .map((value) => (value > -(10n ** 15n) && value < 10n ** 15n ? number : long)(String(value)));
}

export const signed = (bits: bigint) => integers(-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n);
export const unsigned = (bits: bigint) => integers(0n, 2n ** bits - 1n);

/** Decimals with `scale` digits after the point and up to `most` before it, none of them a zero. */
export function decimals(most: number, scale: number): Value[] {
  const digits = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...'123456789'), minLength, maxLength, size: 'max' });
  const parts = fc.tuple(fc.constantFrom('', '-'), digits(1, most), digits(scale, scale));
  return some(parts, 12).map(([sign, whole, fraction]) => {
    const isNumber = whole.length + scale <= 15 || whole.length <= 13;
    return (isNumber ? number : long)(`${sign}${whole}.${fraction}`);
  });
}

function moment(shown: string, input = shown): Value {
  const iso = shown.length > 10 ? `${shown.replace(' ', 'T')}Z` : shown;
  return { input, page: shown, csv: shown, cell: Date.parse(iso) / 86_400_000 + 25_569 };
}

function instants(min: string, max: string): Date[] {
  const range = { min: new Date(min), max: new Date(max), noInvalidDate: true };
  return [range.min, range.max, ...some(fc.date(range))];
}

const clockOf = (date: Date) => date.toISOString().slice(0, 19).replace('T', ' ');
const ANY_TIME = instants('1900-03-01T00:00:00Z', '9999-12-31T23:59:59Z');

export const DATES = [
  ...ANY_TIME.map((date) => moment(clockOf(date).slice(0, 10))),
  moment('2024-02-29'),
  ...texts('1900-02-28', '1000-01-01', '0001-01-01'),
];

export const DATETIMES = [
  ...ANY_TIME.map((date) => moment(clockOf(date))),
  // The server's own zone, Auckland, has no such time.
  moment('2025-09-28 02:30:00'),
  ...texts('1899-12-31 23:59:59', '1000-01-01 00:00:00'),
];

export const FRACTIONS = [
  moment('2025-03-04 09:05:00.25', '2025-03-04 09:05:00.250'),
  moment('2025-03-04 23:59:50.001'),
  moment('2025-03-10 10:10:10', '2025-03-10 10:10:10.000'),
  text('1800-01-01 00:00:00.000001'),
  text('9999-12-31 23:59:59.999999'),
];

/** It has been five and a half hours ahead of UTC since 1945. */
export const REPORT_ZONE = 'Asia/Kolkata';

/** Instants that go in as UTC, followed by `suffix`, and come out in the report's zone. */
export function zoned(suffix: string): Value[] {
  return instants('1970-01-01T00:00:01Z', '2038-01-18T20:00:00Z').map((date) =>
    moment(clockOf(new Date(date.getTime() + 5.5 * 3_600_000)), clockOf(date) + suffix),
  );
}

export function binaries(literalOf: (hex: string) => string): Value[] {
  const random = some(fc.uint8Array({ maxLength: 8 }), 3).map((b) =>
    Buffer.from(b).toString('hex'),
  );
  return ['', '00', '090a0d5c', 'fffe', ...random].map((hex) =>
    from(literalOf(hex), text(`\\x${hex}`)),
  );
}
