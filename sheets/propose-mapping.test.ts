import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../contracts/limits.ts';
import { proposeMapping } from './propose-mapping.ts';
import { refusalOf, upload, workbook } from './uploads.suite.ts';

const propose = (file) => proposeMapping(Buffer.from(file), 'a.csv', {}, DEFAULT_LIMITS);
const titlesOf = async (file) => (await propose(file)).columns.map(({ title }) => title);

describe('a proposed mapping', () => {
  test('has names and types that keep every value', async () => {
    const { columns, detected } = await propose(
      'Price list\n\nZip;Net, €;2025 Größe;dueDate;At;Open;E-mail;Ref;Ref.\n' +
        '00501;2,50;1;04.03.2025;2025-03-04;yes;a@example.com;1234567890123456;\n' +
        '10115;3;0;25.03.2025;2025-03-04 09:05;no;b@example.com;1;\nTotal;5,50;;;;;;;\n',
    );
    expect(detected).toMatchObject({ separator: ';', headerRow: 3 });
    expect(columns.map(({ column, dataType }) => `${column} ${dataType}`)).toEqual([
      'zip text',
      'net decimal',
      'field_2025_grosse integer',
      'due_date date',
      'at datetime',
      'open boolean',
      'e_mail email',
      'ref text',
      'ref_2 text',
    ]);
    expect(columns[1].examples).toEqual(['2,50', '3']);
  });

  test.each([
    ['Net\n2,50\n3,75\n4,10', ['Net']],
    ['Name\nDoe, Jane\nAcme\nBolt', ['Name']],
    ['Stock\nSku,Qty\nK9,4', ['Sku', 'Qty']],
    ['Item;Net, EUR\nbolt;2,50\nnut;0,10', ['Item', 'Net, EUR']],
    [',Sku,,Qty\n1,K9,x,4\n2,K8,y,5', ['Sku', 'Qty']],
    ['Exported,2025-03-04\n\nSku,Qty\nK9,4', ['Sku', 'Qty']],
  ])('finds the titles of %j', async (file, titles) => {
    expect((await propose(file)).columns.map(({ title }) => title)).toEqual(titles);
  });
});

describe('repeated titles', () => {
  const asText = (titles) => Object.fromEntries(titles.map((title) => [title, 'text']));

  test.each([
    ['Tel,Name,Tel', ['Tel (1)', 'Name', 'Tel (2)']],
    ['Tel,TEL , tel', ['Tel (1)', 'TEL (2)', 'tel (3)']],
    ['Tel,Tel (1),Tel', ['Tel (2)', 'Tel (1)', 'Tel (3)']],
    ['Tel (1),Tel (1),Tel', ['Tel (1) (1)', 'Tel (1) (2)', 'Tel']],
  ])('in %s are numbered, and the same file loads by those names', async (header, titles) => {
    const file = `${header}\na1,b2,c3\n`;
    expect(await titlesOf(file)).toEqual(titles);
    expect((await upload(file, asText(titles.toReversed()))).rows).toEqual([['c3', 'b2', 'a1']]);
  });

  test('are never guessed at', async () => {
    const codeOf = async (file, titles) => (await refusalOf(upload(file, asText(titles)))).code;
    expect(await codeOf('Tel,Tel,Fax (1)\na,b,c\n', ['Tel', 'Fax (1)'])).toBe('duplicate_columns');
    expect(await codeOf('Name,Tel\na,b\n', ['Name', 'Tel (1)'])).toBe('missing_columns');
  });
});

describe('a proposed type', () => {
  const typeOf = async (file) => (await propose(file)).columns[1].dataType;

  test.each([
    ['#,##0.00 "€"', 'decimal'],
    ['0.00\\ €', 'decimal'],
    ['#,##0.00', 'decimal'],
    ['0.0', 'decimal'],
    ['0.##', 'decimal'],
    ['"$"#,##0', 'decimal'],
    ['#,##0 [$CHF-807]', 'decimal'],
    ['#,##0 "Kč"', 'decimal'],
    ['0\\ \\E\\U\\R', 'decimal'],
    ['_-* #,##0.00\\ _€_-;\\-* #,##0.00\\ _€_-', 'decimal'],
    ['# ?/?', 'decimal'],
    ['#,##0', 'integer'],
    ['[$-407]0', 'integer'],
    ['#,##0\\ _€;[Red]\\-#,##0\\ _€', 'integer'],
    ['0 "pcs."', 'integer'],
    ['General', 'integer'],
    ['00000', 'text'],
  ])('of whole numbers in the format %s is %s', async (format, type) => {
    const rows = [100, -25].map((price) => ['K9', [price, format]]);
    expect(await typeOf(await workbook({ Prices: [['Sku', 'Price'], ...rows] }))).toBe(type);
  });

  test.each([
    [['+50,00'], 'decimal'],
    [['+5.000,50', '+1.200'], 'decimal'],
    [['+1,250.75', '3'], 'decimal'],
    [["'+50.00", "'-3.10"], 'decimal'],
    [['+50 €'], 'decimal'],
    [['+5%'], 'decimal'],
    [['+0.125'], 'decimal'],
    [['+5', '0', '-3'], 'integer'],
    [['+49 30 1234'], 'text'],
    [['+49 301 234 567'], 'text'],
    [['+4930123456', '30123456'], 'text'],
    [["'+4930123456"], 'text'],
    [['+49.30123456'], 'text'],
    [['+49', '+1'], 'text'],
    [["'00501"], 'text'],
  ])('of %j is %s', async (values, type) => {
    expect(await typeOf(`Sku;Value\n${values.map((value) => `K9;${value}\n`).join('')}`)).toBe(
      type,
    );
  });

  test('of text names the value that spoils a column of amounts', async () => {
    const { columns, warnings } = await propose(
      'House;Net\n1;5.000,50\n12a;n/a\n7;2,50\nTotal;5.003,00\n',
    );
    expect(columns.map(({ dataType }) => dataType)).toEqual(['text', 'text']);
    expect(warnings).toEqual([
      expect.stringMatching(/not used for the proposal \(1, from row 5\).*"Total"/),
      expect.stringContaining('"Net" is proposed as text because of "n/a" in row 3'),
    ]);
  });
});

test('only a column that every row of the sample fills is proposed as required', async () => {
  const requiredIn = async (file) => (await propose(file)).columns.map(({ required }) => required);
  expect(await requiredIn('Sku,Note,Fax\nK9,a,\nK8, ,\n')).toEqual([true, false, false]);
  expect(await requiredIn('Sku,Qty\nK9,1\nK8,5\n,6\n')).toEqual([false, true]);
  expect(await requiredIn('Sku,Qty\n')).toEqual([false, false]);
});

describe("a statement's header", () => {
  const titles = ['Date', 'Payee', 'Amount'];
  const bookings = (count) =>
    Array.from({ length: count }, (_, day) => `${day + 1}.03.2025;Shop;-${day + 1},50`);
  const accountLines = {
    'labels and values': ['Account;Current', 'From;01.03.2025', 'Balance;1.234,56 EUR', ''],
    'no empty row': ['Account;Current', 'Holder;Doe, Jane', 'Balance;1.234,56 EUR'],
    'padded rows': ['Account;Current;', 'Opening;1,00 EUR;', 'Closing;2,00 EUR;', ';;'],
    'a table as wide': ['Account;Holder;Currency', '12345678;Jane Doe;EUR', ''],
    'a wider table': ['Account;Holder;Currency;Balance', '12345678;Jane Doe;EUR;5,00', ''],
    'lone lines': ['Statement', 'Jane Doe', 'Account 1234', 'March 2025', 'In euros', ''],
    'many lines': [...Array.from({ length: 14 }, (_, line) => `Fact ${line};Some, words`), ''],
  };

  describe.each(Object.entries(accountLines))('is found below %s', (_, lines) => {
    test.each([2, 25])('and above %i bookings', async (count) => {
      const all = [...lines, titles.join(';'), ...bookings(count)];
      const sheet = all.map((line) => line.split(';').map((value) => value || null));
      for (const file of [all.join('\n'), await workbook({ Statement: sheet })]) {
        const { columns, detected } = await propose(file);
        expect(columns.map(({ title }) => title)).toEqual(titles);
        expect(columns.map(({ dataType }) => dataType)).toEqual(['date', 'text', 'decimal']);
        expect(detected.headerRow).toBe(lines.length + 1);
      }
    });
  });

  test.each([
    ['Name,Town\nAnn,Rome\nBob,Paris,moved\nCy,Oslo\n', 'a wide row of words'],
    [',Plan,Actual\nNorth,none,none\nSouth,1,2\n', 'an untitled corner'],
    ['Name,Qty\nAnn,1\n\nBob,none\nCy,2\nDi,3\nEd,4\n', 'a gap'],
    ['Name,Qty,Net\nAnn,1,2\n\nName,Qty,Net\nCy,2,3\nDi,3,4\nEd,4,5\n', 'a repeat of it'],
    [
      'Name,Qty,Net\nAnn,1,2\nBob,2,3\nCy,3,4\nDi,4,5\n\nTeam,Low,High,Mean\nAll,1,4,2\n',
      'a summary',
    ],
  ])('is not taken from below the titles of %j, which has %s', async (file) => {
    expect((await propose(file)).detected.headerRow).toBe(1);
  });
});
