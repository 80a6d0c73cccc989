import { describe, expect, test } from 'vitest';
import { defaultRules } from '../../contracts/upload-rules.ts';
import { packageOf, refusalOf, targetOf, upload, workbook } from '../uploads.suite.ts';
import { checkRules } from './check-rules.ts';

const csvOf = (values, separator = '\t') =>
  [
    `Id${separator}V`,
    ...values.map((value) => `r${separator}"${value.replaceAll('"', '""')}"`),
  ].join('\n');

/** A string is the stored value, and a pattern the reason for refusing it. */
async function expectOutcome(file, type, expected, extra = {}) {
  const { rows, errors } = await upload(file, { V: type }, extra);
  if (expected instanceof RegExp) expect(errors[2]).toMatch(expected);
  else expect({ rows, errors }).toEqual({ rows: [[expected]], errors: {} });
}

const MONEY = 'numeric(12,2)';
const VALUES = {
  [MONEY]: {
    '1,234.5': '1234.50',
    '1.234,5': '1234.50',
    '12,34,567.80': '1234567.80',
    "1'234.50": '1234.50',
    '1 234,50': '1234.50',
    '1\u202f234,50\u00a0€': '1234.50',
    '1.234.567': '1234567.00',
    '12.50-': '-12.50',
    '−12.5': '-12.50',
    '-$5': '-5.00',
    '$-5': '-5.00',
    '$ (5.00)': '-5.00',
    'CHF 12.–': '12.00',
    'Rs.500': '500.00',
    '5 EUR': '5.00',
    'R$ 1,5': '1.50',
    '$ -': '0.00',
    '.5': '0.50',
    '+5': '5.00',
    '-0.00': '0.00',
    '1.5E+3': '1500.00',
    '125e-2': '1.25',
    '12%': '0.12',
    '2.5000': '2.50',
    '0.30000000000000004': '0.30',
    '１２': '12.00',
    '1,23,4': /not a number/,
    '12 34': /not a number/,
    '5 kg': /not a number/,
    '5k': /not a number/,
    '(-5)': /not a number/,
    '(5': /not a number/,
    '1-2': /not a number/,
    '-': /not a number/,
    '5¢': /not a number/,
    '100 CR': /not a number/,
    NaN: /not a number/,
    '0x10': /not a number/,
    '04.03.2025': /not a number/,
    '2.5055': /^V: "2.5055" has more than 2 decimals.*"Round decimals"/,
    '10000000000': /too large for numeric\(12,2\)/,
  },
  integer: {
    '007': '7',
    '4.0': '4',
    '1,200': '1200',
    '-2147483648': '-2147483648',
    '2147483648': /outside/,
    '1.5': /not a whole number/,
    '100%': /percentage/,
    '1e999': /outside/,
  },
  bigint: {
    '9223372036854775807': '9223372036854775807',
    '1.23457E+15': /lost digits/,
    '1e3': '1000',
  },
  year: { '2025': '2025', '25': /outside the range of year/, '0': /outside/ },
  numeric: {
    '12345678901234567890.123456789': '12345678901234567890.123456789',
    '0,125': '0.125',
    '1.5E+12': '1500000000000',
    '1.23457E+12': /lost digits/,
  },
  'decimal(20,2)': { '12345678901234.56': /15 digits/, '1234567890123.45': '1234567890123.45' },
  double: {
    '0.1234567890123456': '0.1234567890123456',
    '1.5E+20': '150000000000000000000',
    '1e400': /outside/,
  },
  date: {
    '2025/3/4': '2025-03-04',
    '20250304': '2025-03-04',
    '25.3.2025': '2025-03-25',
    '3/25/25': '2025-03-25',
    '03/03/2025': '2025-03-03',
    '04-Mar-25': '2025-03-04',
    '04MAR2025': '2025-03-04',
    '1 Sept 99': '1999-09-01',
    'Tuesday, March 4th, 2025': '2025-03-04',
    '4. März 2025': '2025-03-04',
    '1er août 2025': '2025-08-01',
    '4 de marzo de 2025': '2025-03-04',
    '2025年3月4日': '2025-03-04',
    '2025-Mar-04': '2025-03-04',
    '45720': '2025-03-04',
    '2025-03-04T00:00:00Z': '2025-03-04',
    '2000-02-29': '2000-02-29',
    '1900-02-29': /not a date/,
    '2025-04-31': /not a date/,
    '0000-01-01': /not a date/,
    '2025': /not a date/,
    '202503': /not a date/,
    'Mar-25': /not a date/,
    '09:05': /not a date/,
    '13/13/2025': /not a date/,
    '25/03/45': /either century/,
    '2025-03-04 09:05': /time of day/,
    '45720.5': /time of day/,
  },
  timestamp: {
    '2025-03-04': '2025-03-04 00:00:00',
    '3/25/2025 12:05 AM': '2025-03-25 00:05:00',
    'Mar 4, 2025, 12:05:01\u202fp.m.': '2025-03-04 12:05:01',
    '4 March 2025 at 3pm': '2025-03-04 15:00:00',
    '2025-03-04T09:05:00.1230': '2025-03-04 09:05:00.123',
    '45720.409722': '2025-03-04 09:50:00',
    '2025-03-04T09:05:00+01:00': '2025-03-04 09:05:00',
    '2025-03-04T09:05:00Z': /holds no time zone/,
    '2025-03-04 24:30': /not a date/,
    '2025-03-04 13:00 PM': /not a date/,
    '2025-03-04 09:05 EST': /not a date/,
  },
  'timestamp(0)': { '2025-03-04 09:05:00.5': /decimals of a second/ },
  timestamptz: {
    '2025-03-04T09:05:00-0530': '2025-03-04 09:05:00-05:30',
    '2025-03-04 09:05 UTC': '2025-03-04 09:05:00+00:00',
    '2025-03-30 03:30:00': '2025-03-30 03:30:00',
    '2025-03-30 02:30:00': /does not exist/,
    '2025-10-26 02:30:00': /occurs twice/,
  },
  boolean: {
    T: 'true',
    ' Yes ': 'true',
    n: 'false',
    0: 'false',
    WAHR: 'true',
    2: /not true or false/,
  },
  text: {
    '00501': '00501',
    '="00501"': '00501',
    "'=1+1": '=1+1',
    "'tis": "'tis",
    NULL: 'NULL',
    ' a ': ' a ',
    '  ': null,
    '12E45': '12E45',
    '#N/A': /spreadsheet error/,
    '4.11111E+15': /lost digits/,
  },
  'varchar(2)': { '😀😀': '😀😀', abc: /longer than 2/ },
};

describe.each(Object.entries(VALUES))('text into %s', (type, values) => {
  test.each(Object.entries(values))('%j', async (text, expected) => {
    if (expected !== null) return expectOutcome(csvOf([text]), type, expected);
    expect((await upload(csvOf([text]), { Id: 'text', V: type })).rows).toEqual([['r', null]]);
  });
});

test.each([
  [501, '00000', 'text', '00501'],
  [501, '00000', 'integer', '501'],
  [12, '"SKU-"0000', 'text', 'SKU-0012'],
  [1.1, '0.00', 'text', '1.10'],
  [1.125, '0.00', 'text', '1.125'],
  [123456789012, 'General', 'text', '123456789012'],
  [0.1 + 0.2, 'General', 'text', '0.3'],
  [0.07, '0%', 'text', '7%'],
  [0.07, '0%', MONEY, '0.07'],
  [100.1 - 100, 'General', MONEY, '0.10'],
  [0.1 + 0.2 - 0.3, 'General', MONEY, '0.00'],
  [1.234, '#,##0.00 "days"', 'numeric(6,3)', '1.234'],
  [1.5, '0.00 CHF', MONEY, '1.50'],
  [45720.500001, 'yyyy-mm-dd hh:mm:ss.000', 'timestamp', '2025-03-04 12:00:00.086'],
  [1 / 3, '0.00', MONEY, /"Round decimals"/],
  [4111111111111110, '0', 'text', /lost digits/],
  [1234567890123456800, '0', 'bigint', /lost digits/],
  [45720, 'mm/dd/yyyy', 'text', '2025-03-04'],
  [45720, '[$-F800]dddd, mmmm dd, yyyy', 'date', '2025-03-04'],
  [45720, 'General', 'date', '2025-03-04'],
  [45720, 'd-mmm', MONEY, /not a number/],
  [45720.5, 'yyyy-mm-dd', 'date', /time of day/],
  [45720.40972222, 'yyyy-mm-dd hh:mm', 'timestamp', '2025-03-04 09:50:00'],
  [60, 'yyyy-mm-dd', 'date', /is none/],
  [0.375, 'h:mm AM/PM', 'text', '09:00:00'],
  [0.375, 'h:mm', 'date', /not a date/],
  [1.5, '[h]:mm', 'text', '36:00:00'],
  [1, 'General', 'boolean', 'true'],
])('the cell %s in the format %s, into %s', async (value, format, type, expected) => {
  await expectOutcome(await workbook({ S: [['V'], [[value, format]]] }), type, expected);
});

test('a long number that was written digit by digit keeps them', async () => {
  const file = await packageOf(
    '<row><c t="str"><v>V</v></c></row><row><c><v>9007199254740993</v></c></row>',
  );
  await expectOutcome(file, 'bigint', '9007199254740993');
});

describe('day order and decimal mark', () => {
  test('are settled by the last row, across columns', async () => {
    const types = { A: 'date', B: 'date', C: 'numeric', D: 'numeric' };
    const file = `A;B;C;D\n${'04/03/2025;;1.234;\n'.repeat(3000)};03/25/2025;;0,5\n`;
    const { rows, detected } = await upload(file, types);
    expect(rows[0]).toEqual(['2025-04-03', null, '1234', null]);
    expect(detected).toMatchObject({ dateOrder: 'MDY', decimalMark: ',' });
  });

  test.each([
    ['date', ['04/03/2025'], /^Is 04\/03\/2025 the 4th of March or April 3rd\?$/],
    ['date', ['04/03/2025', '2025-03-25', '31/02/2025'], /4th of March/],
    ['date', ['25-03-04'], /If the year comes first/],
    [
      'date',
      ['25/03/2025', '03/25/2025'],
      /row 2 has the day first, but .* row 3 has the month first/,
    ],
    ['numeric', ['1.234', '7'], /^Is 1.234 .*\(1.234\) or .*\(1234\)\?$/],
    [MONEY, ['1.000'], /1000/],
    [MONEY, ['1.5', '2,5'], /row 2 has a decimal point, but .* row 3 has a decimal comma/],
  ])('a %s column of %j is a question', async (type, values, text) => {
    const { code, details } = await refusalOf(upload(csvOf(values), { V: type }));
    expect(code).toBe(type === 'date' ? 'ambiguous_date' : 'ambiguous_number');
    expect(details.question.text).toMatch(text);
  });

  test('a value that contradicts the answer is refused', async () => {
    await expectOutcome(csvOf(['03/25/2025']), 'date', /with the day first/, { dateOrder: 'DMY' });
    await expectOutcome(csvOf(['2.50']), MONEY, /"," as the decimal mark/, { decimalMark: ',' });
  });

  test('do not apply to typed cells', async () => {
    const file = await workbook({ S: [['V'], [1.234]] });
    await expectOutcome(file, 'numeric', '1.234', { decimalMark: ',' });
  });
});

test('roundDecimals rounds exactly, and counts what it changed in good rows', async () => {
  const types = { A: 'numeric(4,2)', B: 'timestamp(0)' };
  const file = 'A,B\n1.005,2025-12-31 23:59:59.5\n-0.004,\n2.5,\n99.995,\n1.111,soon';
  expect(await upload(file, types, { roundDecimals: true })).toMatchObject({
    rows: [
      ['1.01', '2026-01-01 00:00:00'],
      ['0.00', null],
      ['2.50', null],
    ],
    errors: { 5: expect.stringContaining('too large'), 6: expect.stringContaining('soon') },
    rounded: 3,
  });
});

describe('rules', () => {
  const rule = (value, message?) => ({
    column: 'c0',
    type: typeof value === 'string' ? 'dataType' : 'custom',
    value,
    message,
  });

  test.each([
    ['bigint', { max: '9007199254740992' }, '9007199254740993', /above the maximum/],
    [MONEY, { min: 0, max: 9.5 }, '9.5', '9.50'],
    [MONEY, { min: 0 }, '-0.01', /below the minimum, 0/],
    ['timestamp', { max: '2025-12-31' }, '2025-12-31 18:00', '2025-12-31 18:00:00'],
    ['date', { min: '2025-01-01' }, '31 Dec 2024', /below the minimum/],
    ['text', { min: 1 }, 'many', /cannot be compared/],
    [MONEY, { oneOf: [2.5] }, '2.5', '2.50'],
    ['text', { oneOf: ['EUR', 'USD'] }, 'eur', /not one of EUR, USD/],
    ['text', { maxLength: 2 }, 'abc', /longer than 2/],
    ['text', { pattern: '[A-Z]{3}' }, 'EURO', /pattern/],
    ['text', { pattern: '^K' }, 'K9', 'K9'],
    ['text', { pattern: '^(a+)+$' }, `${'a'.repeat(5000)}!`, /pattern/],
    ['text', 'email', 'a@example', /email address/],
    ['text', 'integer', '00501', '00501'],
    ['text', 'date', '4 Mar 2025', '2025-03-04'],
    ['varchar(4)', 'date', '4 Mar 2025', /longer than 4/],
    [MONEY, 'integer', '2.5', /not a whole number/],
    ['integer', 'boolean', 'yes', '1'],
  ])('%s with %j', async (type, value, text, expected) => {
    await expectOutcome(csvOf([text]), type, expected, { rules: [rule(value)] });
  });

  test("a rule's own message is used", async () => {
    const rules = [
      rule('integer', 'Count it'),
      rule({ min: 1 }, 'Too few'),
      { column: 'c0', type: 'required' },
    ];
    const { errors } = await upload(csvOf(['x', '0', '']), { V: 'integer', Id: 'text' }, { rules });
    expect(errors).toEqual({ 2: 'Count it', 3: 'Too few', 4: 'V is required' });
  });

  test('the default rules, and NOT NULL, require a value', async () => {
    const types = { A: 'text', B: 'text not null', C: 'text' };
    const rules = defaultRules(targetOf(types).mapping).slice(0, 1);
    expect((await upload('A,B,C\n, ,x', types, { rules })).errors).toEqual({
      2: 'A is required; B is required',
    });
  });

  test.each([
    [{ pattern: '(' }, 'text', /pattern is not valid/],
    [{ pattern: '(?=a)' }, 'text', /pattern is not valid/],
    [{ min: 10, max: 9 }, 'integer', /minimum, 10/],
    [{ min: '2025-02-01', max: '2025-01-01' }, 'date', /minimum/],
    [{ min: '04/03/2025' }, 'date', /not a date/],
    [{ max: 'lots' }, 'integer', /not a number/],
    ['date', 'integer', /cannot hold date/],
  ])('%j is refused for a %s column', (value, type, message) => {
    const { columns } = targetOf({ V: type });
    expect(() => checkRules([rule(value)], columns)).toThrow(message);
  });

  test('sound rules pass', () => {
    const rules = [rule('date'), rule({ min: '2025-01-01', max: '2025-01-01', pattern: '\\d+.*' })];
    expect(() => checkRules(rules, targetOf({ V: 'text' }).columns)).not.toThrow();
  });
});
