import ExcelJS from 'exceljs';
import { expect, test } from 'vitest';
import { targetOf, upload, workbook } from '../uploads.suite.ts';
import { csvTemplate } from './csv-template.ts';
import { rejectedWorkbook } from './rejected.ts';
import { xlsxTemplate } from './sheet-layout.ts';

async function edited(bytes, edit) {
  const book = await new ExcelJS.Workbook().xlsx.load(bytes);
  edit(book.worksheets[0], book);
  return Buffer.from(await book.xlsx.writeBuffer());
}

test('a CSV template uploads once it is filled in', async () => {
  const types = { 'Net, "EUR"': 'text', '=Größe': 'integer' };
  const template = csvTemplate(targetOf(types).mapping).toString();
  expect(template).toBe('\ufeff"Net, ""EUR""",\'=Größe\r\n');
  expect((await upload(`${template}a,1`, types)).rows).toEqual([['a', '1']]);
});

test('an Excel template has formats, notes and drop-downs, and uploads', async () => {
  const types = { Zip: 'varchar(5) not null', Kind: 'text', Net: 'numeric(8,2)', Due: 'date' };
  const { mapping, columns, rules } = targetOf(types, [
    { column: 'c1', type: 'custom', value: { oneOf: ['nut, hex', 'bolt'] } },
    { column: 'c2', type: 'custom', value: { min: 0 } },
  ]);
  const filled = await edited(await xlsxTemplate({ mapping, rules, columns }), (sheet, book) => {
    expect(sheet.columns.map(({ numFmt }) => numFmt)).toEqual(['@', '@', '0.00####', 'yyyy-mm-dd']);
    expect(sheet.getCell('A1').note).toBe('Required\nText\nAt most 5 characters');
    expect(sheet.getCell('B2').dataValidation.formulae).toEqual(['Choices!$B$1:$B$2']);
    expect(book.getWorksheet('Choices').getCell('B1').value).toBe('nut, hex');
    expect(sheet.getCell('C2').dataValidation).toMatchObject({ operator: 'greaterThanOrEqual' });
    sheet.dataValidations.model = {};
    sheet.getRow(2).values = ['00501', 'bolt', 2.5, new Date('2025-03-04')];
  });
  expect((await upload(filled, types, { rules })).rows).toEqual([
    ['00501', 'bolt', '2.50', '2025-03-04'],
  ]);
});

test('rejected rows upload again once fixed, and no value changes its meaning', async () => {
  const types = {
    Qty: 'integer',
    Due: 'date',
    Kg: 'numeric',
    Zip: 'text',
    Ref: 'bigint',
    At: 'timestamp',
    Reason: 'text',
  };
  const first = await upload(
    'Qty;Due;Kg;Zip;Ref;At;Reason\n1;03/25/2025;0,5;;;;\n' +
      'many;04/03/2025;1,234;00501;9007199254740993;1/2/1850 9:05:00.123456;"\'=1\r\n_x0041_\x07"\n',
    types,
  );
  await edited(await rejectedWorkbook(targetOf(types), first.bad), (sheet) => {
    expect(sheet.getRow(1).values.slice(-2)).toEqual(['Original row', 'Reason (upload)']);
    expect(sheet.getRow(2).values.slice(-2)).toEqual([3, 'Qty: "many" is not a whole number']);
  });
  // Fixed before writing, since exceljs loses control characters when it saves a workbook again.
  const fixed = first.bad.map((row) => ({ ...row, cells: row.cells.with(0, '2') }));
  const file = await rejectedWorkbook(targetOf(types), fixed);
  const expected = [
    '2',
    '2025-04-03',
    '1.234',
    '00501',
    '9007199254740993',
    '1850-01-02 09:05:00.123456',
    '=1\r\n_x0041_\x07',
  ];
  for (const answers of [{}, { dateOrder: 'DMY', decimalMark: ',' }]) {
    expect((await upload(file, types, answers)).rows).toEqual([expected]);
  }
});

test('rejected rows that are not fixed are refused again', async () => {
  const types = { Id: 'text', Ref: 'text', Qty: 'integer', Due: 'date' };
  const file = await workbook({
    S: [
      Object.keys(types),
      ['a', 1234567890123456800],
      ['b', { formula: 'A1' }],
      ['c', null, 1.234],
      ['d', null, [1, '0%']],
      ['e', null, null, '25/03/45'],
      ['f', null, null, [45720.5, 'yyyy-mm-dd']],
    ],
  });
  const { bad } = await upload(file, types);
  expect(bad).toHaveLength(6);
  const again = await upload(await rejectedWorkbook(targetOf(types), bad), types);
  expect(again.rows).toEqual([]);
  expect(again.bad).toHaveLength(6);
});

test('a row with shifted values, or totals, stays refused until it is typed in', async () => {
  const types = { Name: 'text', Town: 'text', Qty: 'integer' };
  const csv = 'Name,Town,Qty\nAda,Oslo,1\nLee, Bo,12,3\nCy,Rome,2\nSubtotal,,3\nDi,Bern,x\n';
  const { bad } = await upload(csv, types);
  const file = await rejectedWorkbook(targetOf(types), bad);
  const again = await upload(file, types);
  expect([again.rows, Object.keys(again.errors)]).toEqual([[], ['2', '3', '4']]);

  const fixed = await edited(file, (sheet) => {
    expect(sheet.getCell('E2').value).toMatch(
      /has 4 values.*The row was: Lee \| {2}Bo \| 12 \| 3$/,
    );
    sheet.getRow(2).values = ['Lee, Bo', '12', 3];
  });
  expect((await upload(fixed, types)).rows).toEqual([['Lee, Bo', '12', '3']]);
});
