import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Cell, decodeRows, encodeRows, type RowStream } from '../../contracts/rows.ts';
import { RowFileError } from './format.ts';
import { rowStreamFrom } from './from-cells.ts';
import { readPage } from './page.ts';
import { rowsWhere } from './partition.ts';
import { readRowFile } from './read.ts';
import { writeRowFile } from './write.ts';

const texts = (...names: string[]) => names.map((name) => ({ name, type: 'text' as const }));
const fileOf = (rows: Cell[][], columns = texts('a', 'b')) =>
  buffer(writeRowFile(rowStreamFrom(columns, rows)).bytes);

function inPieces(file: Buffer, size: number) {
  const count = Math.ceil(file.length / size);
  return Readable.from(
    Array.from({ length: count }, (_, at) => file.subarray(at * size, (at + 1) * size)),
  );
}

async function rowsOf(stream: RowStream) {
  const rows: Cell[][] = [];
  for await (const chunk of stream.chunks) {
    const decoded = decodeRows(chunk.bytes);
    expect(decoded).toHaveLength(chunk.rows);
    rows.push(...decoded);
  }
  return rows;
}

const readAll = async (file: Buffer, size = 7) => rowsOf(await readRowFile(inPieces(file, size)));
const unit = fc.constantFrom('\\', '.', 'N', '\t', '\n', '\r', 'é', '😀', '\uFEFF', 'x');
const cell = fc.option(fc.string({ unit, maxLength: 5 }));
const table = fc.array(fc.tuple(cell, cell), { maxLength: 30 });

describe('the stored format', () => {
  const VERSION_1 =
    '{"format":"almanac-rows","version":1,"columns":[{"name":"note","type":"text"},' +
    '{"name":"net","type":"decimal","scale":2}]}\na\\tb\t1.50\n\\\\.\t\\N\n\\.{"rows":2,"crc32":2881160066}\n';

  test('version 1 is written and read byte for byte', async () => {
    const columns = [...texts('note'), { name: 'net', type: 'decimal', scale: 2 }] as any;
    const rows = [
      ['a\tb', '1.50'],
      ['\\.', null],
    ];
    expect((await fileOf(rows, columns)).toString()).toBe(VERSION_1);
    const stream = await readRowFile(inPieces(Buffer.from(VERSION_1), 1000));
    expect(stream.columns).toEqual(columns);
    expect(await rowsOf(stream)).toEqual(rows);
  });

  test('a newer version is refused and its source closed', async () => {
    const source = inPieces(Buffer.from(VERSION_1.replace('"version":1', '"version":2')), 5);
    await expect(readRowFile(source)).rejects.toThrow(/version 2.*Upgrade Almanac/);
    expect(source.destroyed).toBe(true);
  });

  test('any rows come back whole and by page, however the bytes arrive', async () => {
    const property = fc.asyncProperty(
      table,
      fc.integer({ min: 1, max: 300 }),
      fc.nat(35),
      fc.nat(35),
      async (rows, size, offset, limit) => {
        const file = await fileOf(rows);
        expect(await readAll(file, size)).toEqual(rows);
        const page = await readPage(await readRowFile(inPieces(file, size)), { offset, limit });
        expect(page).toEqual(rows.slice(offset, offset + limit));
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 200 });
  });

  test('a file cut anywhere, between rows too, is an error', async () => {
    const file = Buffer.from(VERSION_1);
    for (let length = 0; length < file.length; length++) {
      await expect(readAll(file.subarray(0, length))).rejects.toThrow(/cut short|empty/);
    }
  });

  test('changed, added or lost bytes are an error', async () => {
    const edit = fc.tuple(fc.nat(), fc.nat(4), fc.uint8Array({ maxLength: 3 }));
    const property = fc.asyncProperty(
      table,
      edit,
      fc.integer({ min: 1, max: 300 }),
      async (rows, [place, lost, added], size) => {
        const file = await fileOf(rows);
        const at = place % (file.length + 1);
        const mutated = Buffer.concat([file.subarray(0, at), added, file.subarray(at + lost)]);
        fc.pre(!mutated.equals(file));
        await expect(readAll(mutated, size)).rejects.toBeInstanceOf(RowFileError);
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 600 });
  });
});

describe('stopping early', () => {
  const many = Array.from({ length: 2000 }, (_, row) => [String(row), 'x']);

  test('a page leaves the rest unread and destroys the source', async () => {
    const source = inPieces(await fileOf(many), 500);
    expect(await readPage(await readRowFile(source), { offset: 1, limit: 1 })).toEqual([
      ['1', 'x'],
    ]);
    expect([source.destroyed, source.readableEnded]).toEqual([true, false]);
  });

  test('a reader that never asks for a row destroys the source too', async () => {
    const source = inPieces(await fileOf(many), 500);
    const filtered = rowsWhere(await readRowFile(source), 'b', () => true);
    await writeRowFile(filtered).bytes[Symbol.asyncIterator]().return?.();
    expect(source.destroyed).toBe(true);
  });
});

describe('warnings', () => {
  async function summaryOf(stream: RowStream) {
    const writer = writeRowFile(stream);
    await buffer(writer.bytes);
    return writer.summary();
  }

  test('long text is counted in characters, per column', async () => {
    const rows = [
      ['é'.repeat(32_767), '\n'.repeat(32_767)],
      ['short', 'x'.repeat(32_768)],
      ['short', null],
      [null, '😀'.repeat(16_384)],
    ];
    expect(await summaryOf(rowStreamFrom(texts('a', 'b'), rows))).toEqual({
      rowCount: 4,
      warnings: [expect.stringContaining('Column "b" has 2 values longer than 32,767')],
    });
  });

  test('numbers that a workbook keeps as text are counted per column', async () => {
    const columns = [
      { name: 'id', type: 'integer' },
      { name: 'code', type: 'text' },
      { name: 'mean', type: 'decimal' },
      { name: 'total', type: 'decimal' },
      { name: 'note', type: 'text' },
    ] as const;
    const rows = [
      ['999999999999999', '4000123412341237', '13.3333333333333333', '12345678901234.56', 'a'],
      ['1000000000000000', '', null, 'NaN', ''],
      [null, null, '-9999999999999.999', '12345678901234.50', null],
    ];
    expect((await summaryOf(rowStreamFrom([...columns], rows))).warnings).toEqual([
      expect.stringMatching(/^Column "id" has 1 value that .* SUM leaves out/),
      expect.stringMatching(/^Column "total" has 2 values that /),
    ]);
  });

  test.each([
    [1_048_575, []],
    [1_048_576, [expect.stringContaining('1,048,576 rows over 2 sheets')]],
  ])('%i rows', async (rows, warnings) => {
    const chunks = Readable.from([{ bytes: Buffer.from('1\n'.repeat(rows)), rows }]);
    expect(await summaryOf({ columns: texts('a'), chunks })).toEqual({ rowCount: rows, warnings });
  });
});

test('a short row is an error, and never takes the next row’s value for its own', async () => {
  const chunks = Readable.from([encodeRows([['secret'], ['ann@example.com', 'x']])]);
  const own = rowsWhere({ columns: texts('id', 'owner'), chunks }, 'owner', () => true);
  await expect(rowsOf(own)).rejects.toThrow('fewer values');
});
