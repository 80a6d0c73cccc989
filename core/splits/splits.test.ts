import { Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { plainSection } from '../../contracts/layout.ts';
import { type Cell, decodeRows, encodeRows } from '../../contracts/rows.ts';
import { NOT_SPLIT } from '../../contracts/splits.ts';
import type { Document, Part } from '../../documents/document.ts';
import { distinctNames } from './file-names.ts';
import { planSplit } from './plan.ts';
import { ownParts, splitRows } from './rows.ts';

const BY_ADDRESS = { ...NOT_SPLIT, burstColumn: 'email', burstRecipients: 'data' as const };
const BY_KEY = { ...BY_ADDRESS, burstKeyColumn: 'key' };
const LIMITS = { listed: [], maxBurstMails: 1000 };

function partOf(names: string[], rows: Cell[][], shared = false, keyType: any = 'text') {
  const columns = names.map((name) => ({ name, type: name === 'key' ? keyType : 'text' }));
  const chunks = [];
  for (let at = 0; at < rows.length; at += 100) chunks.push(encodeRows(rows.slice(at, at + 100)));
  const part = {
    section: { ...plainSection('SELECT 1'), shared },
    name: names.join(' '),
    locale: 'en-US',
    rowCount: rows.length,
    passes: 0,
    async open() {
      part.passes += 1;
      return { columns, chunks: Readable.from(chunks) };
    },
  };
  return part;
}

async function rowsIn(part: Part) {
  const rows: Cell[][] = [];
  for await (const { bytes } of (await part.open()).chunks) rows.push(...decodeRows(bytes));
  return rows;
}

const faultsOf = ({ unmatched }) =>
  unmatched.map(({ key, cause, rowCount }) => [key, cause, rowCount]);

describe('listed recipients', () => {
  const listed = { ...NOT_SPLIT, burstColumn: 'Owner' };
  const rows = [
    ['ann@example.com', 'bob@example.com'],
    ['a\tb', ' Ann@Example.COM\n'],
    ['3', null],
    ['4', 'joann@example.com'],
    ['5', 'ann@example.com'],
  ];

  test('only whole values of that column match, whatever their case and padding', async () => {
    const parts = [partOf(['id', 'owner'], rows)];
    const split = await planSplit(parts, listed, { ...LIMITS, listed: ['ANN@example.com'] });
    expect(await rowsIn(ownParts(parts, listed, split.shares[0])[0])).toEqual([rows[1], rows[4]]);
    expect(split.unmatchedRows).toBe(3);
  });

  test('a missing or doubled column is an error, on a day without rows too', async () => {
    await expect(planSplit([partOf(['id'], [])], listed, LIMITS)).rejects.toThrow(
      'The result has no column "Owner". Its columns are: id',
    );
    await expect(planSplit([partOf(['owner', 'owner'], rows)], listed, LIMITS)).rejects.toThrow(
      'more than one',
    );
  });
});

describe('recipients from the data', () => {
  test('the same addresses are one mail, however they are written', async () => {
    const cells = [
      'a@example.com; b@example.com',
      'Bo <B@example.com>,\na@example.com',
      ' A@example.com',
      null,
      'n/a',
      'jo,roe@example.com',
    ];
    const split = await planSplit(
      [
        partOf(
          ['email'],
          cells.map((cell) => [cell]),
        ),
      ],
      BY_ADDRESS,
      LIMITS,
    );
    expect(split.shares.map(({ to, rows }) => [to, rows])).toEqual([
      [['a@example.com', 'b@example.com'], [2]],
      [['A@example.com'], [1]],
    ]);
    expect(faultsOf(split)).toEqual([
      ['', 'no_address', 1],
      ['n/a', 'invalid_address', 1],
      ['jo,roe@example.com', 'invalid_address', 1],
    ]);
  });

  test('a key in doubt is held back whole, in every section', async () => {
    const many = Array.from({ length: 51 }, (_, at) => `r${at}@example.com`).join(',');
    const first = partOf(
      ['key', 'email', 'cc'],
      [
        ['ab', 'a@example.com', 'rep@example.com; a@example.com'],
        ['AB', 'other@example.com', null],
        ['two', 'one@example.com', null],
        ['two', 'two@example.com', null],
        ['half', null, null],
        ['half', 'half@example.com', null],
        ['reps', 'c@example.com', 'x@example.com'],
        ['reps', 'c@example.com', null],
        ['typo', 'd@example.com', 'rep@'],
        ['header', 'e@example.com\r\nBcc: f@example.com', null],
        ['crowd', many, null],
        [' ', 'g@example.com', null],
        ['k'.repeat(501), 'h@example.com', null],
      ],
    );
    const further = partOf(['key'], [['ab'], ['two'], ['gone']]);
    const parts = [first, further, partOf(['rate'], [['1']], true)];
    const split = await planSplit(parts, { ...BY_KEY, burstCcColumn: 'cc' }, LIMITS);
    expect(split.shares).toMatchObject([
      { key: 'ab', to: ['a@example.com'], cc: ['rep@example.com'], rows: [1, 1, 0] },
      { key: 'AB', to: ['other@example.com'], cc: [], rows: [1, 0, 0] },
    ]);
    expect(faultsOf(split)).toEqual([
      ['two', 'addresses_differ', 3],
      ['half', 'addresses_differ', 2],
      ['reps', 'cc_differs', 2],
      ['typo', 'invalid_cc', 1],
      ['header', 'invalid_address', 1],
      ['crowd', 'too_many_addresses', 1],
      [' ', 'no_key', 1],
      [expect.stringMatching(/^kkk/), 'long_key', 1],
      ['gone', 'not_in_first_section', 1],
    ]);
    expect(split.unmatchedRows).toBe(13);
  });

  test('sections agree on a key as SQL would, and one that they write differently is held back', async () => {
    const mailed = (...keys: string[]) => keys.map((key) => [key, 'a@example.com']);
    const text = [
      partOf(['key', 'email'], mailed('A1   ', 'ab', '007')),
      partOf(['key'], [['A1'], ['AB'], ['7']]),
    ];
    const split = await planSplit(text, BY_KEY, LIMITS);
    expect(split.shares).toMatchObject([{ key: 'A1', rows: [1, 1] }]);
    expect(faultsOf(split)).toEqual([
      ['ab', 'key_differs', 2],
      ['007', 'key_differs', 2],
    ]);

    const numbers = [
      partOf(['key', 'email'], mailed('10.0', '10.00', '1.50'), false, 'decimal'),
      partOf(['key'], [['10']], false, 'integer'),
    ];
    const { shares } = await planSplit(numbers, BY_KEY, LIMITS);
    expect(shares).toMatchObject([
      { key: '10', rows: [2, 1] },
      { key: '1.5', rows: [1, 0] },
    ]);
    expect(await rowsIn((await splitRows(numbers, BY_KEY, shares)).partsOf(0)[0])).toEqual(
      mailed('10.0', '10.00'),
    );
  });

  test('more mails than the limit are refused', async () => {
    const parts = [partOf(['email'], [['a@example.com'], ['b@example.com'], ['nobody']])];
    await expect(planSplit(parts, BY_ADDRESS, { ...LIMITS, maxBurstMails: 1 })).rejects.toThrow(
      'MAX_BURST_MAILS',
    );
    expect(
      (await planSplit(parts, BY_ADDRESS, { ...LIMITS, maxBurstMails: 2 })).shares,
    ).toHaveLength(2);
  });

  test('every row is in the share of its key, in order, or is counted as unmatched', async () => {
    const key = fc.constantFrom('a', 'b', ' c', 'é', '\\N', 'x\ty', '', null);
    const row = fc.tuple(key, fc.option(fc.string({ unit: 'grapheme' })));
    const property = fc.asyncProperty(fc.array(row), fc.array(row), async (first, further) => {
      const mailed = first.map((cells) => [...cells, 'a@example.com']);
      const parts = [partOf(['key', 'value', 'email'], mailed), partOf(['key', 'value'], further)];
      const { shares, unmatchedRows } = await planSplit(parts, BY_KEY, LIMITS);
      const keys = [...new Set(first.map(([each]) => each).filter(Boolean))];
      expect(shares.map((share) => share.key)).toEqual(keys);
      expect(unmatchedRows).toBe(
        [...first, ...further].filter(([each]) => !keys.includes(each)).length,
      );
      const rows = await splitRows(parts, BY_KEY, shares);
      for (const [place, share] of shares.entries()) {
        const own = [mailed, further].map((all) => all.filter(([each]) => each === share.key));
        expect(await Promise.all(rows.partsOf(place).map(rowsIn))).toEqual(own);
        expect(await Promise.all(ownParts(parts, BY_KEY, share).map(rowsIn))).toEqual(own);
        expect(rows.partsOf(place).map(({ rowCount }) => rowCount)).toEqual(
          own.map(({ length }) => length),
        );
      }
    });
    await fc.assert(property, { seed: 18, numRuns: 100 });
  });

  test('rows that outgrow memory are read twice in all, however many shares there are', async () => {
    const keyOf = (at: number) => `k${at % 3 === 0 ? 0 : at % 500}`;
    const all = Array.from({ length: 9000 }, (_, at) => [
      keyOf(at),
      `${keyOf(at)}@example.com`,
      `${at}${'é'.repeat(1000)}`,
    ]);
    const part = partOf(['key', 'email', 'value'], all);
    const { shares } = await planSplit([part], BY_KEY, LIMITS);
    const rows = await splitRows([part], BY_KEY, shares);
    for (const [place, { key }] of shares.entries()) {
      const own = all.filter(([each]) => each === key);
      expect((await rowsIn(rows.partsOf(place)[0])).join() === own.join(), key).toBe(true);
    }
    await rows.close();
    expect([shares.length, part.passes]).toEqual([500, 2]);
  });
});

describe('the names of files in a destination', () => {
  function namesOf(rows: [key: string, name: string][], template: string | null, sections = 1) {
    const shares = rows.map(([key, name]) => {
      const parts = [partOf(['name'], [[name]]), partOf(['x'], [])].slice(0, sections);
      const period = { startDate: '2026-03-01', endDate: '2026-03-31' };
      const document = { title: 'R', locale: 'en-US', period, parameters: [], parts };
      return { key, document: () => document as unknown as Document };
    });
    return distinctNames(shares, template, 'Usual');
  }

  test('a name from the row stands, unless two keys have it', async () => {
    const rows: [string, string][] = [
      ['1', 'Acme'],
      ['2', 'Smith'],
      ['3', 'SMITH'],
      ['4', '../../etc/x'],
    ];
    const bases = async (template) => (await namesOf(rows, template)).map(({ base }) => base);
    expect(await bases('{{row.name}}')).toEqual(['Acme', 'Smith_2', 'SMITH_3', '_.._etc_x']);
    expect(await bases(null)).toEqual(['Usual_1', 'Usual_2', 'Usual_3', 'Usual_4']);
  });

  test('no two keys share a name, and none names a folder', async () => {
    const piece = fc.constantFrom(
      'a',
      'A',
      '_',
      '_2_x',
      '/',
      '\\',
      '.',
      ' ',
      'é',
      'e\u0301',
      'ß',
      'SS',
      'z'.repeat(120),
    );
    const text = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''));
    const rows = fc.uniqueArray(fc.tuple(text, text), { selector: ([key]) => key, maxLength: 12 });
    const property = fc.asyncProperty(
      rows,
      fc.constantFrom('{{row.name}}', 'Same', null),
      async (own, template) => {
        const names = (await namesOf(own, template, 2)).flatMap(({ csv }) => csv);
        expect(new Set(names.map((name) => name.normalize('NFD').toUpperCase())).size).toBe(
          2 * own.length,
        );
        for (const name of names) {
          expect(name).toMatch(/^[^./\\][^/\\]*$/);
          expect(Buffer.byteLength(`${name}.xlsx`)).toBeLessThan(256);
        }
      },
    );
    await fc.assert(property, { seed: 18, numRuns: 150 });
  });
});
