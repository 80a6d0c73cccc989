// Sorts rows into groups in one pass, so that each group can then be read at its own cost.
import type { Cell, ResultColumn, RowChunk, RowStream } from '../../contracts/rows.ts';
import { columnsNamed, forEachRow } from './columns.ts';
import { asBuffer, countLines } from './lines.ts';
import { openNameless } from './nameless.ts';
import { piped } from './piped.ts';
import { wholeLines } from './read.ts';

export interface Grouping {
  /** The name of the one column that tells a row's group. */
  column: string;
  /** A row without one is left out. */
  groupOf(cell: Cell, column: ResultColumn): number | undefined;
  /** How many bytes each group's rows take, as an earlier pass found. */
  sizes: number[];
}

export interface Partition {
  open(group: number): RowStream;
  close(): Promise<void>;
}

interface Space {
  write(bytes: Buffer, position: number): Promise<unknown>;
  read(position: number, length: number): Promise<Buffer>;
  close(): Promise<void>;
}

const MB = 1024 * 1024;
const IN_MEMORY_BYTES = 2 * MB;
/** Rows are gathered up to this size, so that a group is written in few pieces. */
const GATHERED_BYTES = 16 * MB;
/** About what is held for each row beside its bytes. */
const ROW_BYTES = 100;
const READ_BYTES = MB / 4;

function memorySpace(size: number): Space {
  const whole = Buffer.allocUnsafeSlow(size);
  return {
    write: async (bytes, position) => bytes.copy(whole, position),
    read: async (position, length) => whole.subarray(position, position + length),
    close: async () => {},
  };
}

async function fileSpace(): Promise<Space> {
  const file = await openNameless();
  return {
    async write(bytes, position) {
      for (let done = 0; done < bytes.length;)
        done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
    },
    async read(position, length) {
      const { buffer, bytesRead } = await file.read(
        Buffer.allocUnsafeSlow(length),
        0,
        length,
        position,
      );
      if (bytesRead < length) throw new Error('The split rows could not be read back');
      return buffer;
    },
    close: () => file.close(),
  };
}

function placeOf({ columns }: RowStream, name: string): number {
  const [place] = columnsNamed(columns, name);
  if (place === undefined) throw new Error('The rows lack the column that groups them');
  return place;
}

/** `starts` has each group's position, and then the end of the last. */
async function fill(
  space: Space,
  stream: RowStream,
  { column: name, groupOf }: Grouping,
  starts: number[],
): Promise<void> {
  const ends = starts.slice(0, -1);
  const gathered = new Map<number, Buffer[]>();
  let held = 0;

  async function flush(): Promise<void> {
    for (const [group, rows] of gathered) {
      const [bytes, position] = [Buffer.concat(rows), ends[group] as number];
      ends[group] = position + bytes.length;
      await space.write(bytes, position);
    }
    gathered.clear();
    held = 0;
  }

  for await (const chunk of stream.chunks) {
    const [bytes, column] = [asBuffer(chunk.bytes), placeOf(stream, name)];
    forEachRow(bytes, [column], (cells, start, end) => {
      const group = groupOf(cells[column] ?? null, stream.columns[column] as ResultColumn);
      if (group === undefined) return;
      if (!gathered.has(group)) gathered.set(group, []);
      gathered.get(group)?.push(bytes.subarray(start, end));
    });
    held += bytes.length + chunk.rows * ROW_BYTES;
    if (held >= GATHERED_BYTES) await flush();
  }
  await flush();
  // A group that ran over would have put its rows among the next one's.
  if (ends.some((end, group) => end !== starts[group + 1]))
    throw new Error('The rows are not those that were counted');
}

/** A group keeps the order of its rows. Past a small size, they are kept in a temporary file. */
export async function partition(
  open: () => Promise<RowStream>,
  grouping: Grouping,
): Promise<Partition> {
  const starts = [0];
  for (const size of grouping.sizes) starts.push((starts.at(-1) as number) + size);
  const total = starts.at(-1) as number;
  const space = total > IN_MEMORY_BYTES ? await fileSpace() : memorySpace(total);

  async function* pieces(group: number): AsyncGenerator<Buffer> {
    const [start = 0, end = 0] = starts.slice(group, group + 2);
    for (let at = start; at < end; at += READ_BYTES)
      yield await space.read(at, Math.min(READ_BYTES, end - at));
  }

  async function* chunksOf(group: number): AsyncGenerator<RowChunk> {
    for await (const bytes of wholeLines(pieces(group))) yield { bytes, rows: countLines(bytes) };
  }

  try {
    const stream = await open();
    await fill(space, stream, grouping, starts);
    const { columns } = stream;
    return { open: (group) => ({ columns, chunks: chunksOf(group) }), close: space.close };
  } catch (error) {
    await space.close();
    throw error;
  }
}

/** One group alone, at the cost of a pass over all rows each time that it is read. */
export function rowsWhere(
  stream: RowStream,
  name: string,
  isWanted: (cell: Cell, column: ResultColumn) => boolean,
): RowStream {
  const chunks = piped(stream.chunks, async function* (source): AsyncGenerator<RowChunk> {
    const column = placeOf(stream, name);
    for await (const { bytes } of source) {
      const kept: Uint8Array[] = [];
      forEachRow(bytes, [column], (cells, start, end) => {
        if (isWanted(cells[column] ?? null, stream.columns[column] as ResultColumn))
          kept.push(bytes.subarray(start, end));
      });
      if (kept.length > 0) yield { bytes: Buffer.concat(kept), rows: kept.length };
    }
  });
  return { columns: stream.columns, chunks };
}
