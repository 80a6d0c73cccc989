// Gives a share of a split report its own rows of every section.
import type { SplitDefinition } from '../../contracts/splits.ts';
import type { Part } from '../../documents/document.ts';
import { heldIfSmall } from '../../sheets/row-file/held.ts';
import { type Partition, partition, rowsWhere } from '../../sheets/row-file/partition.ts';
import { isShared, keyColumnOf, keyReader } from './keys.ts';
import type { Share } from './shares.ts';

/** One mail reads its rows many times. */
const HELD_BYTES = 1024 * 1024;

export interface SplitRows {
  /** By the share's place among those that were asked for. */
  partsOf(place: number): Part[];
  close(): Promise<void>;
}

function narrowed(
  parts: Part[],
  definition: SplitDefinition,
  { rows }: Share,
  open: (index: number) => ReturnType<Part['open']>,
): Part[] {
  return parts.map((part, index) =>
    isShared(part.section, index)
      ? part
      : {
          ...part,
          splitBy: keyColumnOf(definition),
          rowCount: rows[index] ?? 0,
          open: heldIfSmall(() => open(index), HELD_BYTES),
        },
  );
}

/** For one share alone. It takes a pass over everyone's rows. */
export function ownParts(parts: Part[], definition: SplitDefinition, share: Share): Part[] {
  const keyOf = keyReader(definition);
  return narrowed(parts, definition, share, async (index) => {
    const stream = await (parts[index] as Part).open();
    return rowsWhere(stream, keyColumnOf(definition), (...read) => keyOf(...read) === share.key);
  });
}

/** For many shares. It takes one pass, after which each share costs only its own rows. */
export async function splitRows(
  parts: Part[],
  definition: SplitDefinition,
  shares: Share[],
): Promise<SplitRows> {
  const keyOf = keyReader(definition);
  const places = new Map<string | null, number>(shares.map(({ key }, place) => [key, place]));
  const partitions = new Map<number, Partition>();
  const close = async (): Promise<void> =>
    void (await Promise.all([...partitions.values()].map((each) => each.close())));
  try {
    for (const [index, { section, open }] of parts.entries()) {
      if (isShared(section, index)) continue;
      const sizes = shares.map(({ bytes }) => bytes[index] ?? 0);
      const column = keyColumnOf(definition);
      partitions.set(
        index,
        await partition(open, { column, sizes, groupOf: (...read) => places.get(keyOf(...read)) }),
      );
    }
  } catch (error) {
    await close();
    throw error;
  }
  return {
    partsOf: (place) =>
      narrowed(parts, definition, shares[place] as Share, async (index) =>
        (partitions.get(index) as Partition).open(place),
      ),
    close,
  };
}
