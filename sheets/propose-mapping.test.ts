import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../contracts/limits.ts';
import { proposeMapping } from './propose-mapping.ts';
import { refusalOf, upload } from './uploads.suite.ts';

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
