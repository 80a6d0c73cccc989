import * as XLSX from '@e965/xlsx';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { Refusal } from '../contracts/errors.ts';
import { DEFAULT_LIMITS } from '../contracts/limits.ts';
import { editsWith, mutated } from '../tests/harness/mutations.ts';
import { proposeMapping } from './propose-mapping.ts';
import { packageOf, upload, workbook } from './uploads.suite.ts';

const SEED = 20250304;
const instants = fc
  .integer({ min: -2_000_000_000, max: 2_147_483_647 })
  .map((seconds) => new Date(seconds * 1000).toISOString().slice(0, 19).replace('T', ' '));
const cents = (value) => `${value < 0 ? '-' : ''}${(Math.abs(value) / 100).toFixed(2)}`;

const VALUES = {
  text: fc
    .string({ unit: fc.constantFrom(...'ab Z09,;|\t"\n\r<&-.é€'), minLength: 1 })
    .map((text) => `0${text}`),
  bigint: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(String),
  'numeric(14,2)': fc.integer().map(cents),
  date: instants.map((instant) => instant.slice(0, 10)),
  timestamp: instants,
  boolean: fc.boolean().map(String),
};

const tables = fc
  .array(fc.constantFrom(...Object.keys(VALUES)), { minLength: 1, maxLength: 6 })
  .chain((types) =>
    fc.record({
      types: fc.constant(
        Object.fromEntries([
          ['Key', 'text'],
          ...types.map((type, index) => [`Field ${index}`, type]),
        ]),
      ),
      rows: fc.array(fc.tuple(fc.constant('k'), ...types.map((type) => fc.option(VALUES[type]))), {
        minLength: 1,
        maxLength: 8,
      }),
    }),
  );

const dialects = fc.record({
  separator: fc.constantFrom(',', ';', '\t', '|'),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  encoding: fc.constantFrom('utf-8', 'utf-16le', 'utf-16be', 'windows-1252'),
  addBOM: fc.boolean(),
  quoteAll: fc.boolean(),
  title: fc.boolean(),
  reversed: fc.boolean(),
  marks: fc.constantFrom(['.', ''], ['.', ','], ['.', "'"], [',', ''], [',', '.'], [',', '\u00a0']),
  negative: fc.constantFrom('-$1', '($1)', '$1-', '-€$1'),
  date: fc.constantFrom('$1-$2-$3', '$3/$2/$1', '$3.$2.$1', '$2/$3/$1'),
  truth: fc.constantFrom(['true', 'false'], ['Y', 'N'], ['1', '0'], ['t', 'f']),
});

function written(value, type, dialect) {
  if (value === null || type === 'text') return value ?? '';
  if (type === 'boolean') return dialect.truth[value === 'true' ? 0 : 1];
  if (type === 'date' || type === 'timestamp')
    return value.replace(/(\d+)-(\d+)-(\d+)/, dialect.date);
  const [mark, group] = dialect.marks;
  const [whole, fraction] = value.split('.');
  const digits = whole.replace(/\B(?=(\d{3})+$)/g, group) + (fraction ? mark + fraction : '');
  return digits.replace(/^-(.*)/, dialect.negative);
}

function csvOf({ types, rows }, dialect) {
  const kinds = Object.values(types);
  const lines = [
    Object.keys(types),
    ...rows.map((row) => row.map((value, at) => written(value, kinds[at], dialect))),
  ];
  const quote = (text) =>
    dialect.quoteAll || /["\r\n]/.test(text) || text.includes(dialect.separator)
      ? `"${text.replaceAll('"', '""')}"`
      : text;
  const body = lines.map((line) =>
    (dialect.reversed ? line.toReversed() : line).map(quote).join(dialect.separator),
  );
  const text = [...(dialect.title ? ['Stock, as of March', ''] : []), ...body, ''].join(
    dialect.lineEnd,
  );
  return iconv.encode(text, dialect.encoding, { addBOM: dialect.addBOM });
}

/** Answers each question as the file's author would. */
async function uploadAnswering(file, types, answers, given = {}) {
  try {
    return await upload(file, types, given);
  } catch (error) {
    const field = error.body?.details?.question?.field;
    if (!(field in answers) || field in given) throw error;
    return uploadAnswering(file, types, answers, { ...given, [field]: answers[field] });
  }
}

test('a typed table comes back equal from any CSV dialect', async () => {
  const property = fc.asyncProperty(tables, dialects, async (table, dialect) => {
    const { rows, errors } = await uploadAnswering(csvOf(table, dialect), table.types, {
      dateOrder: dialect.date.startsWith('$2') ? 'MDY' : 'DMY',
      decimalMark: dialect.marks[0],
      encoding: dialect.encoding,
    });
    expect({ rows, errors }).toEqual({ rows: table.rows, errors: {} });
  });
  await fc.assert(property, { seed: SEED, numRuns: 400 });
});

function typedCell(value, type, date1904) {
  if (value === null) return null;
  if (type === 'boolean') return value === 'true';
  if (type.startsWith('numeric') || (type === 'bigint' && value.length < 15)) return Number(value);
  if (type === 'text' || type === 'bigint' || value < '1905') return value;
  const days = Date.parse(`${value.replace(' ', 'T')}${type === 'date' ? '' : 'Z'}`) / 86_400_000;
  return {
    t: 'n',
    v: days + (date1904 ? 24_107 : 25_569),
    z: type === 'date' ? 'd/m/yy' : 'm/d/yy h:mm',
  };
}

function bookOf({ types, rows }, bookType, date1904 = false, bookSST = true) {
  const kinds = Object.values(types);
  const cells = rows.map((row) => row.map((value, at) => typedCell(value, kinds[at], date1904)));
  const book = XLSX.utils.book_new();
  XLSX.utils.book_append_sheet(book, XLSX.utils.aoa_to_sheet([Object.keys(types), ...cells]));
  book.Workbook = { WBProps: { date1904 } };
  return XLSX.write(book, { type: 'buffer', bookType, bookSST });
}

test('a typed table comes back equal from a workbook', async () => {
  const kinds = fc.tuple(fc.constantFrom('xlsx', 'biff8', 'xlsb'), fc.boolean(), fc.boolean());
  const property = fc.asyncProperty(tables, kinds, async (table, kind) => {
    const { rows, errors } = await upload(bookOf(table, ...kind), table.types);
    expect({ rows, errors }).toEqual({ rows: table.rows, errors: {} });
  });
  await fc.assert(property, { seed: SEED, numRuns: 60 });
});

const SAMPLE = {
  types: {
    Key: 'text',
    Net: 'numeric(8,2)',
    Ref: 'bigint',
    Due: 'date',
    At: 'timestamptz',
    Open: 'boolean',
  },
  rows: [['Zürich', '-1250.50', '7', '2025-03-04', '2025-03-04 09:05:00', 'true']],
};
const SAMPLE_CSV =
  'Key;Net;Ref;Due;At;Open\n"a ""b""";(1.250,50 €);1e3;25.03.25;4 Mar 2025 9:05:00.5 pm +01:00;y\nTotal;1;2;45720;;\n';
const SAMPLE_ROWS =
  `<row r="1">${Object.keys(SAMPLE.types)
    .map((title) => `<c t="str"><v>${title}</v></c>`)
    .join('')}</row>` +
  '<row r="2"><c r="A2" t="inlineStr"><is><r><t>a&#233;_x0041_</t></r></is></c><c r="B2" s="0"><f>1</f><v>1.5E2</v></c>' +
  '<c><v>1234567890123456789</v></c><c><v>45720</v></c><c t="d"><v>2025-03-04T09:05:00.1234567</v></c><c t="b"><v>1</v></c></row>' +
  '<mergeCell ref="A2:A9"/>';

const SAMPLE_PAGE =
  `<table><tr>${Object.keys(SAMPLE.types)
    .map((title) => `<th>${title}</th>`)
    .join('')}</tr>` +
  '<tr><td><b>Z&uuml;rich</b>&#33;</td><td>1.5</td><td>7</td><td colspan="2">2025-03-04</td><td>y</td></tr></table>';

const edits = editsWith('"<>/&;,.-\n\0e09E');

test.each([
  ['CSV', 800, (changes) => mutated(SAMPLE_CSV, changes)],
  ['HTML', 150, (changes) => mutated(SAMPLE_PAGE, changes)],
  ['sheet XML', 250, (changes) => packageOf(mutated(SAMPLE_ROWS, changes).toString())],
  [
    'XLSX',
    100,
    async (changes) =>
      mutated(await workbook({ S: [Object.keys(SAMPLE.types), ...SAMPLE.rows] }), changes),
  ],
  [
    'XLS',
    60,
    (changes) =>
      mutated(
        bookOf(SAMPLE, 'biff8'),
        changes.map((change) => ({ ...change, drop: change.insert.length })),
      ),
  ],
])('mutated %s gives a result or a refusal', async (_, numRuns, fileWith) => {
  const property = fc.asyncProperty(edits, async (changes) => {
    const file = await fileWith(changes);
    for (const attempt of [
      () => upload(file, SAMPLE.types),
      () => proposeMapping(file, 'a', {}, DEFAULT_LIMITS),
    ]) {
      const outcome = await attempt().catch((error) => error);
      expect(outcome instanceof Refusal || 'detected' in outcome, outcome.stack).toBe(true);
    }
  });
  await fc.assert(property, { seed: SEED, numRuns });
});
