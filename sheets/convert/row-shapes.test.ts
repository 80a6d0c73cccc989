import { describe, expect, test } from 'vitest';
import { refusalOf, upload, workbook } from '../uploads.suite.ts';

/** Reads every titled column as text, so that no row is refused for a value's type. */
function asText(file: string, options = {}) {
  const titles = file.split('\n')[0].split(',').filter(Boolean);
  return upload(file, Object.fromEntries(titles.map((title) => [title, 'text'])), options);
}

/** Lines that start with `!` are those to be refused. */
async function expectRefused(lines: string, reason: RegExp, options = {}) {
  const all = lines.split(' / ');
  const file = `${all.map((line) => line.replace(/^!/, '')).join('\n')}\n`;
  const { errors } = await asText(file, options);
  const marked = all.flatMap((line, at) => (line.startsWith('!') ? [at + 1] : []));
  expect(errors).toEqual(
    Object.fromEntries(marked.map((row) => [row, expect.stringMatching(reason)])),
  );
}

describe('rows that are not data', () => {
  test('units, repeated headers, totals and footnotes are reported', async () => {
    const file = await workbook({
      S: [
        ['Sku', 'Note'],
        ['(code)', '[kg]'],
        ['A', 4],
        ['B', 7],
        ['Total North', 11],
        ['Sku', 'Note'],
        ['C', 5],
        ['Subtotal', 5],
        ['Total:', 16],
        [],
        ['Source: ledger'],
      ],
    });
    const { rows, errors } = await upload(file, { Sku: 'text', Note: 'text' });
    expect(rows.map(([sku]) => sku)).toEqual(['A', 'B', 'C']);
    expect(Object.keys(errors)).toEqual(['2', '5', '6', '8', '9', '11']);
  });

  test.each([
    'Q,Dept,Sum / Q1,Sales,1000 / Q1,IT,2500 / !Q1,Subtotal,3500 / Q2,Sales,900 / Q2,Total Oil,40',
    'Q,Dept,Sum / Q1,Sales,1000 / Q1,IT,2500 / !Q1,Subtotal,3499 / Q2,Sales,900',
    'Q,Dept,Sum / Q1,Sales,10 / Q2,Sales,900 / Q2,IT,150 / !Q2,Total,1050 / Q3,IT,5',
    'Q,Dept,Sum / Q1,Sales,900 / !Q1,Total,900 / Q2,IT,5 / !Q2,Total,5',
    'Q,Dept,Sum / Q1,Sales,10 / Q2,Sales,900 / ,IT,150 / !Q2 Total,,1050 / Q3,IT,5 / !Q3 Total,,5',
    'Year,Dept,Sum / 2025,Sales,7 / 2026,Sales,900 / 2026,IT,150 / !2026,Total costs,1050 / 2027,IT,5',
    'Sum,Dept,Unit / 900,Sales,EUR / 150,IT,EUR / !1050,Zwischensumme,EUR / 5,HR,EUR',
    'Id,Dept,Sum / 1,Sales,900 / 2,IT,150 / !3,Total,1050 / 4,HR,5',
    'Dept,Sum / A,4 / B,7 / !Total one,11 / C,5 / D,9 / !Total two,14 / !Total West,25 / E,1 / F,8 / !Total three,9 / G,3 / H,4 / !Total four,7 / !Total East,16 / !Total,41',
    'Dept,Sum / !Total,18 / A,4 / B,5 / C,9',
    'Q,Dept,Sum / !Q1,Total,11 / Q1,A,4 / Q1,B,7 / !Q2,Total,14 / Q2,A,5 / Q2,B,9',
    'Dept,Sum / A,33.33 / B,33.33 / C,33.33 / !Total North,100.00 / D,5',
    'Q,Dept,Sum / Q1,A,4 / Q1,B,7 / Q1,C,2 / !Q1,,13 / Q2,A,5 / Q2,B,1 / Q2,C,3 / !,,9',
    'Q,Dept,Sum / Q1,A,4 / Q1,B,7 / !Q1,Celkem,11 / Q2,A,5 / !Q2,小计,5 / Q3,A,1',
    'Item,Sum / Travel,1000 / Training,2000 / !Total HR,3000 / Cloud,500 / Laptops,700 / !Total IT,1200',
    'Item,Sum / Sales,1000 / !Total income,1000 / Rent,300 / Wages,450 / !Total expenses,750',
    'Item,Sum / A,40 / Total Oil,7 / Rent,300 / Wages,450 / !Total expenses,750',
    'Dept,Item,Sum / Sales,A,120 / Sales,B,335 / Sales,C,12 / !Sales,Total,468 / IT,A,300 / IT,B,450 / !IT,Total,751',
    'Item,Sum / A,120 / B,335 / !,455 / C,300 / D,450 / E,5 / !,755 / !,1210',
    'Day,Text,Sum / 2026-01-03,Rent,120 / 2026-01-09,Ads,335 / !2026-01-31,Total January,455 / 2026-02-01,Ads,5',
    'Item,Sum / A,4 / B,7 / !Gesamtkosten,11 / C,5 / D,9 / !Σ,14 / E,1 / !Välisumma,1 / F,2',
    'Row Labels,Sum / !Sales,455 / Travel,120 / Ads,335 / !IT,300 / Cloud,300 / !Grand Total,755',
    'Row Labels,Sum / !West,755 / !Sales,455 / A,120 / B,335 / !IT,300 / C,300 / !East,9 / !HR,9 / D,9 / !Grand Total,764',
    'Item,Sum / Travel,120 / Ads,335 / !Sales,455 / Cloud,300 / !IT,300 / !Total,755',
    'Dept,Item,Sum / !Sales,,455 / ,Travel,120 / ,Ads,335 / !IT,,300 / ,Cloud,300',
    'Account,Sum / Bank,120 / Sales,100 / Tax,20 / Bank,60 / Sales,50 / Tax,10',
    'Entry,Account,Memo,Sum / J1,6000,Rent,100 / J1,6010,Power,50 / J1,6020,Water,25 / J1,1200,,175',
    'Name,Memo,Sum / Ada,Rent,100 / Ada,Power,50 / Ada,Water,25 / Ada,,175 / Bo,Rent,3',
    'Id,Item,Sum / 101,Bonus,500 / 102,Bonus,500 / 103,Lump sum,1000',
    'Name,Rate / A,0.0001 / B,0.0002 / C,0.0004 / ,0.0012',
    'Name,Sum / Shell,50 / Esso,100 / Total Oil,150 / Aral,50 / Total Oil,250 / BP,50 / Total Oil,450',
    'Name,Sum / Shell,50 / Total Oil,50 / Esso,7',
    'Dept,Sum / A,4 / B,7 / Total Oil,9',
    'Dept,Sum / A,1 / B,2 / Total Oil,3',
    'Dept,Sum / A,4 / Total,9 / B,7',
    'Dept,Sum / A,1 / B,2 / ,3',
    'Day,Station,Sum / Mon,Shell,50 / Mon,Total,40',
    'Id,Name,Sum / 1,Shell,50 / 2,Esso,7 / 3,Total Oil,40 / 4,Sumatra,97',
    'Area,Measure,Sum / A,Total sales,4 / A,Total sales,7 / A,Total sales,11',
    'Name,Memo,Sum / A,rent,4 / B,fuel,7 / C,paid in total,11',
  ])('totals: %s', (lines) => expectRefused(lines, /holds (the )?totals/));

  test('a label that does not add up is pointed out, and a doubtful total says why', async () => {
    expect((await asText('Name,Sum\nA,4\nB,7\nTotal Oil,9\n')).warnings).toEqual([
      expect.stringContaining('"Total Oil" in row 4'),
    ]);
    expect((await asText('Name,Sum\nA,4\nB,7\nTotal Oil,11\n')).errors[4]).toMatch(
      /adds up rows 2 to 3. If it is data/,
    );
    expect((await asText('Name,Sum\nA,4\nB,7\nC,2\n,13\n')).errors).toEqual({
      5: 'The row holds totals, and no data',
    });
  });

  test.each([
    "Area,Count / North,5 / South,7 / !Note: counts of the year's last day.,",
    'Area,Count / North,5 / South,7 / !* provisional, / !Office of Figures,',
    'Area,Count / North,5 / South,7 / !1) Without the islands',
    'Area,Count / North,5 / South,7 / !Source: ledger, March',
    'Area,Count / North,5 / South,7 / !Quelle:,Hauptbuch',
    'Area,Count / North,5 / South,7 / !,Figures are provisional',
    'Area,Count / North,5 / South,7 / !Alle Beträge in Euro',
    'Area,Count / North,5 / South,7 / !End of report,',
    'Area,Count / Coast, / North,5 / West, / !Printed on: Monday,',
    'Area,Count / Sales and Marketing,5 / South,7 / !All amounts in EUR,',
    'Area,Code,Count / North,N,5 / South,S,7 / !(1),Excludes VAT,',
    'Area,Count / North,5 / South,7 / !The islands did not report.,',
    'Item,Sum / Rent,100 / Power,20 / Repairs and maintenance, / Travel, / Training,',
    'Area,Count / North,5 / South,7 / New South Wales,',
    'Area,Count / 1. North,5 / 2. South,7 / 3. West,',
    'Task,Hours / Paint the fence and the gate,5 / Mend the roof,7 / Call the bank,',
    'Memo / Call back / Note: paid in cash',
  ])('notes: %s', (lines) => expectRefused(lines, /note below the table/));

  test.each([
    'Area,Sales,Costs / !,Net,Net / North,5,3 / South,7,4',
    'Area,Sales,Costs / !Gebiet,Umsatz,Kosten / North,5,3 / South,7,4',
    'Area,Sales, / !,2025,2026 / North,5,3 / South,7,4',
    'Area,Sales, / !Name,31.12.2025,31.12.2026 / North,5,3 / South,7,4',
    'Area,Sales, / !,Plan,Actual / !,EUR,EUR / North,5,3 / South,7,4',
    'Id,Name, / !,First,Last / a,Ada,Byron / b,Alan,Turing',
    'Area,Sales,Costs / North,n/a,tbd / South,7,4 / West,1,2',
    'Area,Sales,Costs / North,2000,1950 / South,7,4 / West,1,2',
    'Room,Use / Lobby,Hall / 101,Office / 102,Office',
    'Area,Name,Sum / ,Opening balance,1950 / North,Rent,5',
    'Name,Zip,Account / Acme,SW1A 1AA,GB29NWBK / Bolt,10115,4711 / Cord,20095,4712',
    'Area,Name,Sum / !,,£000 / North,Rent,5',
    'Item,Actual,Budget / !,202512,202612 / Rent,5,7',
  ])('titles: %s', (lines) => expectRefused(lines, /carries on the header/));

  test.each([
    'Sku,Net,Tax / A,5,1 / !Sku,Tax,Net / !B,2,7 / !Sku,Net,Tax / C,9,3',
    'Sku,Net,Tax,Sum / A,5,1,6 / !Sku,Net,Off,Tax,Sum / !B,7,0,2,9',
    'Team,Red,Blue / Red,Blue,Red',
    'Voter,1,2,3 / A,3,1,2 / B,1,2,3',
  ])('joined files: %s', (lines) => expectRefused(lines, /repeats the header|other titles/));

  test('a header that is merged down over two rows', async () => {
    const rows = [
      ['Area', 'Manager'],
      [null, 'Surname'],
      ['North', 'Byron'],
    ];
    const file = await workbook({ S: rows }, (book) => book.worksheets[0].mergeCells('A1:A2'));
    expect(await upload(file, { Area: 'text', Manager: 'text' })).toMatchObject({
      rows: [['North', 'Byron']],
      errors: { 2: expect.stringContaining('carries on the header') },
    });
  });
});

describe('rows of another width', () => {
  const strict = { strict: true };
  const withShort = (short, whole) => `A,B,C\n${'1,2\n'.repeat(short)}${'1,2,3\n'.repeat(whole)}`;

  test.each([
    [1, 2, 1],
    [4, 96, 4],
    [5, 95, 0],
    [2, 2, 0],
    [3, 0, 0],
  ])('of %i short rows beside %i whole ones, strict refuses %i', async (short, whole, refused) => {
    const file = withShort(short, whole);
    expect((await asText(file, strict)).bad).toHaveLength(refused);
    expect(await asText(file, { ...strict, shortRows: 'pad' })).toMatchObject({
      bad: [],
      warnings: [],
    });
    const { bad, warnings } = await asText(file);
    expect(bad).toEqual([]);
    expect(/strict.*shortRows=pad/.test(warnings.join())).toBe(refused > 0);
  });

  test.each([
    'A,B,C / 1,2,3, / !12,3, / 1,2,3, / 1,2,3, / 1,2,3',
    'A,B,C, / 1,2,3, / !12,3, / 1,2,3, / 1,2,3',
    'A,B,C, / 1,2,3,4 / !12,3,4 / 1,2,3,4',
    'A,B,C / 1,2,3 / !12,3 / 4,5,6 / !Total,5',
  ])('strict refuses the row that lost a separator: %s', (lines) =>
    expectRefused(lines, /separator may be missing/, strict),
  );

  test('a header that lost a separator takes no row for whole', () =>
    expectRefused('AB,C,D / !1,2,3,4 / !1,2,3, / !1,2,3,', /has 4 values/, strict));

  test.each([
    'A,B,C / 1,Boot,"Dry, warm" / !2,Coat"Light, thin"',
    'A,B,C / 1,Boot,x / !2,12"A ""fine"", thin"',
    'A,B,C / 1,Boot,x / !2,Coat"Light / !warm, dry, thin" / 3,Hat,y',
    'A,B,C / 1,5" nail,size 3" / 2,Pipe 5",Tube 3" / 3,say "hi",x',
    'A,B,C / 1,2"x4,a / 2,b,size 3"',
  ])('a separator lost before a quote: %s', (lines) => expectRefused(lines, /quote opens/));

  test('a last row is cut off, unless rows are short by habit', async () => {
    const cut = 'A,B,C\n1,2,3\n4,5,6\n7,8';
    expect((await asText(cut)).errors).toEqual({ 4: expect.stringContaining('cut short') });
    expect((await asText(cut, { shortRows: 'pad' })).errors).toEqual({});
    expect((await asText('A,B,C\n1,2,3\n1,2,3\n4,5\n7,8', strict)).errors).toEqual({});
    expect(await asText('A,B,C,D\n1,2,3\n4,5,6\n7,8', strict)).toMatchObject({
      bad: [],
      warnings: [expect.any(String), expect.stringContaining('Row 4 ends the file')],
    });
  });

  test.each(['A,,B,C', ',A,B,C'])('the header %s is too wide for its rows', async (header) => {
    expect(await refusalOf(asText(`${header}\n1,2,3\n4,5,6\n`))).toMatchObject({
      code: 'unreadable_file',
      message: expect.stringContaining('4 titles'),
    });
  });

  test('titles that may have run together are pointed out', async () => {
    const file = 'Item,UnitQty,Sum,Note\na,kg,1,100,\nb,kg,2,200,\n';
    expect((await upload(file, { Item: 'text', Sum: 'integer' })).warnings).toEqual([
      expect.stringContaining('"UnitQty"'),
    ]);
  });

  test('a separator at the end of the header alone shifts nothing', async () => {
    expect(await asText('A,B,\n1,2\n', strict)).toMatchObject({ rows: [['1', '2']], warnings: [] });
  });
});
