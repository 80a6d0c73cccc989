import * as XLSX from '@e965/xlsx';
import ExcelJS from 'exceljs';
import { expect, test } from 'vitest';
import { targetOf, upload } from '../uploads.suite.ts';
import { rejectedWorkbook } from './rejected.ts';
import { xlsxTemplate } from './sheet-layout.ts';

const LIMIT = 32_767;

function rowsOf(bytes: Buffer, sheet = 0): any[][] {
  const { Sheets, SheetNames } = XLSX.read(bytes);
  return XLSX.utils.sheet_to_json(Sheets[SheetNames[sheet]], { header: 1 });
}

test('a rejected value that no cell holds is left out, and never uploaded in part', async () => {
  const types = { Note: 'text', Qty: 'integer' };
  const notes = ['x'.repeat(LIMIT), 'x'.repeat(LIMIT + 1), '😀'.repeat(16_384)];
  const { bad } = await upload(
    `Note,Qty\n${notes.map((note) => `${note},many\n`).join('')}`,
    types,
  );
  const leftOut = expect.stringMatching(/not a whole number\. Note is left out.* 32,767 char/);
  expect(rowsOf(await rejectedWorkbook(targetOf(types), bad)).slice(1)).toEqual([
    [notes[0], 'many', 2, 'Qty: "many" is not a whole number'],
    ['#N/A', 'many', 3, leftOut],
    ['#N/A', 'many', 4, leftOut],
  ]);

  const fixed = bad.map((row) => ({ ...row, cells: row.cells.with(1, '2') }));
  const again = await upload(await rejectedWorkbook(targetOf(types), fixed), types);
  expect([again.rows, Object.keys(again.errors)]).toEqual([[[notes[0], '2']], ['3', '4']]);
});

test('a long reason is cut between characters, and says so', async () => {
  const bad = [
    { row: 2, error: 'e'.repeat(40_000), cells: ['a'] },
    { row: 3, error: 'Odd', cells: [], misshapen: '😀'.repeat(20_000) },
    { row: 4, error: 'Even', cells: [], misshapen: '😀'.repeat(20_000) },
  ];
  const [, ...rows] = rowsOf(await rejectedWorkbook(targetOf({ Note: 'text' }), bad));
  expect(rows).toHaveLength(3);
  for (const [, , reason] of rows) {
    expect(reason.length).toBeLessThanOrEqual(LIMIT);
    expect(reason.slice(-40)).toMatch(/(e|😀)… \[cut from 40,0\d\d characters\]$/u);
  }
});

test('rejected values that a workbook could change come back whole', async () => {
  const types = { Note: 'text', Share: 'numeric' };
  const cells = ['_x0041\x01 _x41_ _X0041_', `0.${'0'.repeat(400)}1`];
  const file = await rejectedWorkbook(targetOf(types), [{ row: 2, error: 'No', cells }]);
  expect(rowsOf(file)[1]).toEqual([...cells, 2, 'No']);
});

test("a template's titles, notes and choices fit their cells", async () => {
  const long = '😀'.repeat(20_000);
  const { mapping, rules, columns } = targetOf({ ['t'.repeat(40_000)]: 'text', Kind: 'text' }, [
    { column: 'c0', type: 'custom', value: { oneOf: [long] } },
    { column: 'c1', type: 'custom', value: { oneOf: ['bolt', long, 'nut'] } },
  ]);
  const file = await xlsxTemplate({ mapping, rules, columns });
  expect(rowsOf(file)[0][0]).toHaveLength(LIMIT);
  expect(rowsOf(file, 1).flat()).toEqual(['bolt', 'nut']);

  const [sheet] = (await new ExcelJS.Workbook().xlsx.load(file as any)).worksheets;
  expect(String(sheet.getCell('B1').note).length).toBeLessThanOrEqual(LIMIT);
  expect(sheet.getCell('A2').dataValidation).toBeUndefined();
  expect(sheet.getCell('B2').dataValidation).toMatchObject({
    formulae: ['Choices!$B$1:$B$2'],
    error: expect.stringMatching(/^Optional.*😀$/su),
  });
});
