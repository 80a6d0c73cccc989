import { readFileSync } from 'node:fs';
import * as XLSX from '@e965/xlsx';
import { describe, expect, test } from 'vitest';
import { inlineRow, packageOf, refusalOf, upload, workbook, zipOf } from '../uploads.suite.ts';

const STOCK = { Sku: 'text', Qty: 'integer' };
const TEXTS = { Sku: 'text', Note: 'text' };
const K9 = [['K9', '4']];
const inline = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;

describe('the shared cases', () => {
  const folder = new URL('../../tests/cases/', import.meta.url);
  const cases = JSON.parse(readFileSync(new URL('uploads.json', folder), 'utf8'));
  // A repeated key and a check constraint are the database's to refuse.
  const leftToDatabase = { 'uploads/bad-rows.csv': [4, 5] };

  test.each(cases)('$file', async ({ file, columns, fields, rows, failedRows = [], refused }) => {
    const attempt = upload(readFileSync(new URL(file, folder)), columns, fields);
    if (refused)
      return expect(await refusalOf(attempt)).toMatchObject({ status: 422, code: refused });
    const { good, bad } = await attempt;
    const later = leftToDatabase[file] ?? [];
    expect(good.filter(({ row }) => !later.includes(row)).map(({ cells }) => cells)).toEqual(rows);
    expect([...bad.map(({ row }) => row), ...later].sort()).toEqual(failedRows);
  });
});

describe('text files', () => {
  test.each([
    ['mixed line ends', 'Note\rSku,Qty\r\nK9,4\n'],
    ['a sep= line', 'sep=~\nSku~Qty\nK9~4'],
    ['pipes under a title with commas', 'Stock, March, all\nSku|Qty\nK9|4'],
    ['padding', 'Sku, Qty\n"K9" , 4 \n'],
    ['a separator after each value', 'Sku,Qty\nK9,4,\n'],
    ['decorated titles', '\ufeff\ufeff"S K U",qty*\nK9,4\n\x1a'],
    ['text formulas', 'Sku,Qty\n="K9","=""4"""\n'],
  ])('%s', async (_, file) => {
    expect(await upload(file, STOCK)).toMatchObject({ rows: K9, bad: [] });
  });

  test('padding is layout, also beside quoted titles', async () => {
    expect((await upload('Sku, "Note"\nK9, dry\n', TEXTS)).rows).toEqual([['K9', 'dry']]);
  });

  test('a lone column is not split', async () => {
    expect((await upload('Net\n2,50\n3', { Net: 'numeric(4,2)' })).rows).toEqual([
      ['2.50'],
      ['3.00'],
    ]);
  });

  test('rows have the numbers that a spreadsheet shows', async () => {
    const { good } = await upload('Title\n\nSku,Note\nK1,"a\nb"\n\nK2,c', TEXTS);
    expect(good.map(({ row }) => row)).toEqual([4, 6]);
  });

  test('rows of the wrong width, and stray quotes', async () => {
    const types = { Sku: 'text', Net: 'text', Note: 'text' };
    const file = 'Sku,Net,Note\nA,1,x\nB,2,50,\nC,3\nlost\nD,"4" x,y\nE,5" nail,z\nF,6,\0z';
    const { rows, errors, warnings } = await upload(file, types);
    expect(rows).toEqual([
      ['A', '1', 'x'],
      ['C', '3', null],
      ['E', '5" nail', 'z'],
    ]);
    expect(errors).toEqual({
      3: expect.stringContaining('4 values'),
      5: expect.stringContaining('1 value'),
      6: expect.stringContaining('closing quote'),
      8: expect.stringContaining('NUL'),
    });
    expect(warnings).toEqual([expect.stringContaining('from row 4')]);
  });

  test.each(['K1,"a\nK2,b\n', 'K1,"a\nK2,"b"\n'])(
    'an unclosed quote in %j stores nothing',
    async (rows) => {
      const { message } = await refusalOf(upload(`Sku,Note\n${rows}`, TEXTS));
      expect(message).toMatch(/^Row 2 opens a quote/);
    },
  );
});

describe('workbooks', () => {
  const table = [
    ['Sku', 'Qty'],
    ['K9', 4],
  ];

  test.each(['xlsx', 'biff8', 'biff5', 'xlsb', 'xlml', 'html'] as const)('%s', async (bookType) => {
    const book = XLSX.utils.book_new();
    XLSX.utils.book_append_sheet(
      book,
      XLSX.utils.aoa_to_sheet([['Stock'], [], table[0], ['00501', 4], ['Bern', 0]]),
    );
    const { good } = await upload(XLSX.write(book, { type: 'buffer', bookType }), STOCK);
    expect(good).toEqual([
      { row: 4, cells: ['00501', '4'] },
      { row: 5, cells: ['Bern', '0'] },
    ]);
  });

  test('a web page that is passed off as a workbook', async () => {
    const row = (...cells) =>
      `<TR>${cells.map((cell) => `<TD class="x">${cell}</TD>`).join('')}</TR>`;
    const rows =
      row('Sku', 'Note') +
      row('00501', '<b>Caf&eacute;</b> &#8364;5 &lt;b&gt; R&amp;D') +
      row('1/2', '&nbsp;');
    const { rows: stored } = await upload(
      `<html><body><TABLE>${rows}</TABLE></body></html>`,
      TEXTS,
    );
    expect(stored).toEqual([
      ['00501', 'Café €5 <b> R&D'],
      ['1/2', null],
    ]);
  });

  test('values without a title, and rows without a mapped value, are pointed out', async () => {
    const file = await workbook({
      S: [
        ['Sku', 'Qty'],
        ['K9', 4],
        [null, null, 'checked'],
      ],
    });
    expect(await upload(file, STOCK)).toMatchObject({
      rows: K9,
      warnings: [
        expect.stringContaining('"checked" in row 3'),
        expect.stringContaining('from row 3'),
      ],
    });
  });

  test('the sheet with the titles is taken, and a hidden copy is not', async () => {
    const file = await workbook(
      { Notes: [['Hello']], Old: table, Blank: [table[0]], New: table },
      (book) => {
        book.getWorksheet('Old').state = 'hidden';
      },
    );
    expect((await upload(file, STOCK)).detected).toMatchObject({ sheet: 'New', format: 'xlsx' });
  });

  test('two sheets that fit are a question', async () => {
    const file = await workbook({ Jan: table, 'Feb & <Mar>': [table[0], ['K1', 1]] });
    const { details } = await refusalOf(upload(file, STOCK));
    expect(details.question.choices.map(({ value }) => value)).toEqual(['Jan', 'Feb & <Mar>']);
    expect((await upload(file, STOCK, { sheet: 'jan' })).rows).toEqual(K9);
    expect((await refusalOf(upload(file, STOCK, { sheet: 'Apr' }))).message).toContain('"Apr"');
  });

  test('a merged label covers its rows, and a merged amount is counted once', async () => {
    const rows = [['Sku', 'Qty', 'Note'], ['A', 1], [null, 2], ['B', 3], ['C'], ['Heading']];
    const file = await workbook({ S: rows }, (book) =>
      ['A2:A3', 'B4:B5', 'A6:C6'].forEach((range) => book.worksheets[0].mergeCells(range)),
    );
    const result = await upload(file, STOCK);
    expect(result.rows).toEqual([
      ['A', '1'],
      ['A', '2'],
      ['B', '3'],
    ]);
    expect(Object.keys(result.errors)).toEqual(['5', '6']);
  });

  test('a styled far corner costs nothing, and hidden rows are pointed out', async () => {
    const file = await packageOf(
      `<row>${inline('Sku')}${inline('Qty')}</row><row hidden="1">${inline('K9')}<c><v>4</v></c></row>` +
        '<row r="1048576"><c r="XFD1048576" s="1"/></row>',
    );
    expect(await upload(file, STOCK)).toMatchObject({
      rows: K9,
      warnings: [expect.stringContaining('hidden')],
    });
  });

  test('rich text, escapes, CDATA and phonetic guides', async () => {
    const runs =
      '<r><rPr><b/></rPr><t>a&amp;</t></r><r><t><![CDATA[<b>]]>_x000D_&#x1F600;_x005F_x0041_</t></r>';
    const file = await packageOf(
      `<row>${inline('Sku')}</row><!-- <row> --><row>\n<c t='inlineStr'><is>${runs}<rPh><t>no</t></rPh></is></c></row>`,
    );
    expect((await upload(file, { Sku: 'text' })).rows).toEqual([['a&<b>\r😀_x0041_']]);
  });

  test('reads text that an export script did not escape', async () => {
    const cells = ['R&D &nbsp;', 'a\vb&#26;c&#10;d', '&#55357;&#xDE00;', '<![CDATA[&#11; &]]>'];
    const file = await packageOf(['Sku', ...cells].map((text) => inlineRow(text)).join(''));
    expect((await upload(file, { Sku: 'text' })).rows.flat()).toEqual([
      'R&D &nbsp;',
      'a\vb\x1ac\nd',
      '😀',
      '&#11; &',
    ]);
  });

  test.each([
    ['<c><f>1+1</f></c>', ''],
    ['<c><f t="shared" si="0"/><v/></c>', ''],
    ['<c><f>1+1</f><v>0</v></c>', '<calcPr fullCalcOnLoad="1"/>'],
  ])('%s%s has no saved result', async (cell, extra) => {
    const file = await packageOf(`<row>${inline('Qty')}</row><row>${cell}</row>`, extra);
    expect((await upload(file, { Qty: 'integer' })).errors[2]).toContain('no saved result');
  });

  test('date cells that are stored as ISO text lose their noise', async () => {
    const file = await packageOf(
      `<row>${inline('At')}</row><row><c t="d"><v>2025-03-04T23:59:59.9999999999984</v></c></row>`,
    );
    expect((await upload(file, { At: 'timestamp' })).rows).toEqual([['2025-03-05 00:00:00']]);
  });
});

describe('files that are refused whole', () => {
  const encrypted = () => {
    const file = XLSX.CFB.utils.cfb_new();
    for (const name of ['/EncryptionInfo', '/EncryptedPackage'])
      XLSX.CFB.utils.cfb_add(file, name, Buffer.alloc(64));
    return XLSX.CFB.write(file, { type: 'buffer' });
  };

  test.each([
    ['no_rows', /empty/, () => ''],
    ['no_rows', /empty/, () => '\ufeff\r\n,,\r\n'],
    ['no_rows', /no data/, () => 'Sku,Qty\n'],
    ['missing_columns', /Qty.*"Amount"/, () => 'Sku;Amount\nK9;4'],
    ['unreadable_file', /neither/, () => '%PDF-1.7\n'],
    ['unreadable_file', /no table/, () => '<!doctype html><p>Sign in'],
    ['unreadable_file', /zip archive/, () => zipOf({ 'a.csv': 'Sku,Qty' })],
    ['unreadable_file', /damaged/, async () => (await workbook({ S: [['Sku']] })).subarray(0, 900)],
    ['unreadable_file', /damaged.*entity/, () => packageOf(inlineRow(`&#${'9'.repeat(5000)};`))],
    ['unreadable_file', /damaged.*close tag/, () => packageOf(`${inlineRow('Sku')}<row><c>`)],
    ['unreadable_file', /password/, encrypted],
  ])('%s %s', async (code, message, file) => {
    expect(await refusalOf(upload(await file(), STOCK))).toMatchObject({
      status: 422,
      code,
      message: expect.stringMatching(message),
    });
  });

  test('rows and columns are limited to the one', async () => {
    const file = 'Sku,Qty,,,,Note\nA,1,,,,\nB,2,,,,\n';
    const within = { maxUploadRows: 2, maxUploadColumns: 3 };
    expect((await upload(file, STOCK, { limits: within })).rows).toHaveLength(2);
    for (const limits of [{ maxUploadRows: 1 }, { maxUploadColumns: 2 }]) {
      expect((await refusalOf(upload(file, STOCK, { limits }))).status).toBe(413);
    }
  });

  test('unpacked bytes are counted, whatever the zip file declares', async () => {
    const file = await zipOf({ 'xl/workbook.xml': Buffer.alloc(3_000_000) });
    const understated = Buffer.from(file);
    understated.writeUInt32LE(10, understated.indexOf('PK\x01\x02') + 24);
    for (const bytes of [file, understated]) {
      const refusal = await refusalOf(
        upload(bytes, STOCK, { limits: { maxUnpackedBytes: 2 ** 20 } }),
      );
      expect(refusal).toMatchObject({ status: 413, message: expect.stringContaining('1 MB') });
    }
  });
});
