import * as XLSX from '@e965/xlsx';
import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../contracts/limits.ts';
import { proposeMapping } from './propose-mapping.ts';
import { inlineRow, packageOf, refusalOf, sharing, upload, zipOf } from './uploads.suite.ts';

const limits = { ...DEFAULT_LIMITS, maxUnpackedBytes: 2 ** 20 };
const NOTE = { Note: 'text' };
const LONG = 'x'.repeat(5000);
const OVER_LIMIT = {
  status: 413,
  code: 'too_large',
  message: expect.stringContaining('more than 1 MB, which is the limit (MAX_UNPACKED_BYTES)'),
};

const propose = (file: string | Buffer) => proposeMapping(Buffer.from(file), 'a', {}, limits);

function written(bookType: XLSX.BookType, rows: unknown[][], edit = (_: XLSX.WorkSheet) => {}) {
  const sheet = XLSX.utils.aoa_to_sheet(rows);
  edit(sheet);
  const book = XLSX.utils.book_new(sheet, 'S');
  return XLSX.write(book, { bookType, type: 'buffer', bookSST: true }) as Buffer;
}

function mergedDown(bookType: XLSX.BookType): Buffer {
  const rows = [['Note', 'N'], [LONG, 1], ...Array(300).fill([null, 1])];
  return written(bookType, rows, (sheet) => {
    sheet['!merges'] = [XLSX.utils.decode_range('A2:A302')];
  });
}

function sheetsOnOnePart(names: string[], rows: string) {
  const sheets = names.map((name) => `<sheet name="${name}" r:id="a"/>`).join('');
  return packageOf(rows, '', {
    'xl/workbook.xml': `<workbook><sheets>${sheets}</sheets></workbook>`,
    'xl/sharedStrings.xml': `<sst><si><t>${LONG}</t></si></sst>`,
  });
}

const numbered = (count: number): string[] => Array.from({ length: count }, (_, at) => `S${at}`);
const SHARED = '<c t="s"><v>0</v></c>';
const xmlBook = (rows: string): string =>
  `<?xml version="1.0"?><Workbook><Worksheet ss:Name="S"><Table>${rows}</Table></Worksheet></Workbook>`;
const xmlCell = (text: string, attributes = ''): string =>
  `<Cell${attributes}><Data ss:Type="String">${text}</Data></Cell>`;

describe.each<[string, () => string | Buffer | Promise<Buffer>]>([
  ['a shared string in XLSX', () => sharing(LONG, 300)],
  [
    'a shared string in XLS',
    () => written('xls', [['Note'], ...Array(5000).fill([LONG.slice(-250)])]),
  ],
  ['a shared string in XLSB', () => written('xlsb', [['Note'], ...Array(300).fill([LONG])])],
  ['letters that take three bytes', () => sharing('語'.repeat(5000), 100)],
  ['a shared blank', () => sharing(' '.repeat(5000), 300)],
  ['one wide row', () => sheetsOnOnePart(['S'], `<row>${SHARED.repeat(300)}</row>`)],
  [
    'the first rows of many sheets',
    () => sheetsOnOnePart(numbered(300), `${inlineRow('Note')}<row>${SHARED}</row>`),
  ],
  [
    'a part that many sheets name',
    () => sheetsOnOnePart(numbered(300), inlineRow('Note') + ' '.repeat(5000)),
  ],
  [
    'the text of a number format',
    () =>
      packageOf(inlineRow('Note') + '<row><c s="0"><v>1</v></c></row>'.repeat(300), '', {
        'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="200" formatCode='"${LONG}"00'/></numFmts><cellXfs><xf numFmtId="200"/></cellXfs></styleSheet>`,
      }),
  ],
  [
    'the gap before a far cell',
    () => packageOf(inlineRow('Note') + '<row><c r="XFD1"><v>1</v></c></row>'.repeat(100)),
  ],
  ['a merged value in XLSX', () => mergedDown('xlsx')],
  ['a merged value in XLSB', () => mergedDown('xlsb')],
  ['a merged value in XML', () => mergedDown('xlml')],
  ['a merged value in a web page', () => mergedDown('html')],
  [
    'a wide span in a web page',
    () => '<table><tr><td>Note</td></tr><tr><td colspan="2000000000"></td><td>a</td></tr></table>',
  ],
  [
    'a far row in XML',
    () => xmlBook(`<Row>${xmlCell('Note')}</Row><Row ss:Index="2000000000">${xmlCell('a')}</Row>`),
  ],
])('text that multiplies through %s', (_, make) => {
  test('is refused in an upload and in a sample', async () => {
    const file = await make();
    expect(file.length).toBeLessThan(limits.maxUnpackedBytes);
    expect(await refusalOf(upload(file, NOTE, { limits }))).toMatchObject(OVER_LIMIT);
    expect(await refusalOf(propose(file))).toMatchObject(OVER_LIMIT);
  });
});

describe('a text file', () => {
  test('is refused when short rows are filled up past the limit', async () => {
    const titles = numbered(500);
    const file = `${titles.join()}\n${'a\n'.repeat(3000)}`;
    const types = Object.fromEntries(titles.map((title) => [title, 'text']));
    expect(await refusalOf(upload(file, types, { limits }))).toMatchObject(OVER_LIMIT);
  });

  test('is refused when its numbers are written out past the limit', async () => {
    const file = `N\n${'1e300\n'.repeat(5000)}`;
    expect(await refusalOf(upload(file, { N: 'numeric' }, { limits }))).toMatchObject(OVER_LIMIT);
  });

  test('is refused when its reasons pass the limit, and the first is named', async () => {
    const rules = [{ column: 'c0', type: 'custom', value: { oneOf: [LONG] } }];
    const refusal = await refusalOf(upload(`Note\n${'a\n'.repeat(300)}`, NOTE, { limits, rules }));
    expect(refusal).toMatchObject(OVER_LIMIT);
    expect(refusal.message).toMatch(/^Row 2 is refused \(Note: "a" is not one of x+… \[cut from/);
  });

  test('may itself be larger than the limit', async () => {
    const { good } = await upload(`Note\n${`${LONG}\n`.repeat(300)}`, NOTE, { limits });
    expect(good).toHaveLength(300);
  });
});

test('text that repeats up to the limit is read whole', async () => {
  const { rows } = await upload(await sharing(LONG, 205), NOTE, { limits });
  expect(rows).toEqual(Array(205).fill([LONG]));
});

describe('the repeated rows of an OpenDocument file are not written out', () => {
  const body = `<office:body><office:spreadsheet><table:table table:name="S"><table:table-row table:number-rows-repeated="1000"><table:table-cell office:value-type="string"><text:p>Note</text:p></table:table-cell></table:table-row></table:table></office:spreadsheet></office:body>`;

  test.each([
    [
      'XML',
      () => `<?xml version="1.0"?><!-- <Workbook> --><office:document>${body}</office:document>`,
    ],
    [
      'XLSB',
      () =>
        zipOf({
          'xl/workbook.bin': '',
          'META-INF/manifest.xml': '<manifest:manifest/>',
          'content.xml': `<office:document-content>${body}</office:document-content>`,
        }),
    ],
  ])('when it passes for %s', async (_, make) => {
    expect((await refusalOf(upload(await make(), NOTE))).message).toContain('OpenDocument');
  });
});

describe('what an answer repeats of a file', () => {
  const CUT = /^x{400,}… \[cut from 5,000 characters\]$/;

  test('has shortened titles and examples', async () => {
    const file = `Note,${LONG}\n${LONG},b\n`;
    expect((await upload(file, NOTE)).detected.ignoredColumns).toEqual([
      expect.stringMatching(CUT),
    ]);
    expect(await propose(file)).toMatchObject({
      columns: [{ title: 'Note', examples: [expect.stringMatching(CUT)] }],
      warnings: [expect.stringContaining('its title has over 2,000 characters')],
    });
  });

  test('has shortened sheet names, by which each sheet can still be chosen', async () => {
    const file = await sheetsOnOnePart(
      [`${LONG}a`, `${LONG}b`],
      inlineRow('Note') + inlineRow('a'),
    );
    const { choices } = (await refusalOf(upload(file, NOTE))).details.question;
    const [first, second] = choices.map(({ value }) => value);
    expect([first.length, second.length, first === second]).toEqual([200, 200, false]);
    expect((await upload(file, NOTE, { sheet: second })).detected.sheet).toBe(second);
  });

  test('has a bounded list of sheets', async () => {
    const { status, message } = await refusalOf(
      upload(await sheetsOnOnePart(numbered(10_001), ''), NOTE),
    );
    expect([status, message]).toEqual([413, expect.stringContaining('10,000 sheets')]);
  });

  test('has a shortened cause of damage', async () => {
    const file = await packageOf(`<row ${LONG}="1" ${LONG}="2"/>`);
    const { message } = await refusalOf(upload(file, NOTE));
    expect(message).toMatch(/^The workbook is damaged \(.*attribute: x{400,500}… \[cut from/);
  });
});
