import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RowChunk, RowStream } from '../../contracts/rows.ts';
import type { QueryScope } from '../driver.ts';
import type { QueryRequest } from '../port.ts';
import { spellBooleans } from '../query/booleans.ts';
import { checkResultSize } from '../query/limits.ts';
import { createSpool } from '../query/spool.ts';
import type { Result } from './result.ts';

/** Reads on until each possible boolean column has shown another number, or the rows end. */
export async function settleBooleans(
  { columns, chunks, booleans }: Result,
  { limits, firstRows = Infinity }: QueryRequest,
  scope: QueryScope,
): Promise<RowStream> {
  if (booleans.size === 0) return { columns, chunks };
  const spool = createSpool(join(tmpdir(), 'almanac'));
  scope.onEnd(spool.close);

  const source = chunks[Symbol.asyncIterator]();
  let rows = 0;
  let bytes = 0;
  while (booleans.size > 0 && rows < firstRows) {
    checkResultSize(rows, bytes, limits);
    const step = await source.next();
    if (step.done) break;
    spool.add(step.value);
    rows += step.value.rows;
    bytes += step.value.bytes.length;
  }

  // Rows beyond a preview's last may still arrive, and must not change what was settled.
  const settled = new Set(booleans);
  async function* allChunks(): AsyncGenerator<RowChunk> {
    for (const chunk of spool.replay()) yield spellBooleans(chunk, settled);
    yield* { [Symbol.asyncIterator]: () => source };
  }
  return {
    columns: columns.map((column, at) =>
      settled.has(at) ? { ...column, type: 'boolean' } : column,
    ),
    chunks: allChunks(),
  };
}
