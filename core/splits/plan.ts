// Finds, in one pass over a split report's rows, who gets a mail and which rows go to nobody.
import { LISTED_UNMATCHED_KEYS } from '../../contracts/limits.ts';
import type { Cell, ResultColumn } from '../../contracts/rows.ts';
import { shorten } from '../../contracts/shorten.ts';
import {
  isFromData,
  type SplitDefinition,
  splitMessages,
  type UnmatchedKey,
} from '../../contracts/splits.ts';
import type { Part } from '../../documents/document.ts';
import { forEachRow } from '../../sheets/row-file/columns.ts';
import {
  disagreement,
  faultOf,
  type Found,
  groupedLoosely,
  isComparable,
  isTooLong,
  readersIn,
  SHOWN_LENGTH,
  strayFault,
} from './faults.ts';
import {
  addressKey,
  BurstColumnError,
  hasOwnKey,
  isShared,
  keyColumnOf,
  keyReader,
  looseKey,
  placeOfColumn,
} from './keys.ts';
import { emptyShare, rowCountOf, type Share, type Split } from './shares.ts';

export class TooManyMails extends Error {
  override name = 'TooManyMails';
}

const ADDRESSES_PER_MAIL = 10;

/** Visits each row of a section with its cells in these columns, and with its size. */
async function forEachOwnRow(
  parts: Part[],
  index: number,
  names: (string | null)[],
  visit: (cells: Cell[], bytes: number, first: ResultColumn) => void,
): Promise<void> {
  const { name: section, open } = parts[index] as Part;
  const { columns, chunks } = await open();
  let places: number[] | undefined;

  function findPlaces(): number[] {
    try {
      return names.flatMap((name) => (name === null ? [] : placeOfColumn(columns, name)));
    } catch (error) {
      if (parts.length === 1) throw error;
      const advice = index > 0 ? '. Add that column, or mark the section as shared' : '';
      throw new BurstColumnError(`${section}: ${(error as Error).message}${advice}`);
    }
  }

  for await (const { bytes } of chunks) {
    // Only leaving the loop closes the rows.
    const wanted = (places ??= findPlaces());
    forEachRow(bytes, wanted, (cells, start, end) =>
      visit(
        wanted.map((at) => cells[at] ?? null),
        end - start,
        columns[wanted[0] as number] as ResultColumn,
      ),
    );
  }
  // A wrong name is an error on a day without rows too.
  if (!places) findPlaces();
}

export interface Splitting {
  /** The addresses that get a mail, unless the recipients come from the data. */
  listed: string[];
  maxBurstMails: number;
}

/** Throws `BurstColumnError` unless every section has the key's column or is shared. */
export async function planSplit(
  parts: Part[],
  definition: SplitDefinition,
  { listed, maxBurstMails }: Splitting,
): Promise<Split> {
  const fromData = isFromData(definition);
  const keyOf = keyReader(definition);
  const found = new Map<string, Found>();
  const strays = new Map<string, UnmatchedKey>();
  let byLooseKey: Map<string, Found[]> | undefined;
  let [unmatchedRows, addressCount, hasKeylessRows] = [0, 0, false];

  function add(key: string, cells: Found['cells'], readers: ReturnType<typeof readersIn>): Found {
    const own = 'cause' in readers ? { fault: readers } : readers;
    const entry: Found = { ...emptyShare(key, [], parts.length), cells, ...own };
    // A cell that could not be read may be of any size, and is compared with no other.
    if (!isComparable(entry)) entry.cells = [null, null];
    found.set(key, entry);
    addressCount += entry.to.length + entry.cc.length;
    if (
      fromData &&
      (found.size > 2 * maxBurstMails || addressCount > ADDRESSES_PER_MAIL * maxBurstMails)
    )
      throw new TooManyMails(splitMessages.tooMany(maxBurstMails));
    return entry;
  }

  function stray(cell: Cell, key: string | null): void {
    unmatchedRows += 1;
    hasKeylessRows ||= key === null;
    const shown = shorten(cell ?? '', SHOWN_LENGTH);
    const known = strays.get(shown);
    if (known) known.rowCount += 1;
    else if (strays.size < LISTED_UNMATCHED_KEYS)
      strays.set(shown, { key: shown, ...strayFault(definition, cell, key), rowCount: 1 });
  }

  /** A mail that went without these rows might lack some that are its own. */
  function holdAlike(key: string): Found | undefined {
    if (!fromData || !hasOwnKey(definition) || isTooLong(definition, key)) return undefined;
    byLooseKey ??= groupedLoosely(found.values());
    const alike = byLooseKey.get(looseKey(key)) ?? [];
    for (const entry of alike) entry.fault ??= faultOf('key_differs', entry.key, key);
    return alike[0];
  }

  function count(
    index: number,
    [cell = null, to = null, cc = null]: Cell[],
    bytes: number,
    column: ResultColumn,
  ): void {
    const key = keyOf(cell, column);
    let entry = key === null ? undefined : found.get(key);
    if (fromData && index === 0 && key !== null && !isTooLong(definition, key)) {
      if (!entry) entry = add(key, [to, cc], readersIn(to, cc));
      else if (isComparable(entry)) entry.fault = disagreement(entry, to, cc) ?? entry.fault;
    }
    if (!entry && key !== null && index > 0) entry = holdAlike(key);
    if (!entry) return stray(cell, key);
    entry.rows[index] = (entry.rows[index] ?? 0) + 1;
    entry.bytes[index] = (entry.bytes[index] ?? 0) + bytes;
  }

  for (const address of fromData ? [] : listed)
    add(addressKey(address), [null, null], { to: [address], cc: [] });
  for (const [index, { section }] of parts.entries()) {
    if (isShared(section, index)) continue;
    const readers =
      fromData && index === 0 ? [definition.burstColumn, definition.burstCcColumn] : [];
    await forEachOwnRow(parts, index, [keyColumnOf(definition), ...readers], (...row) =>
      count(index, ...row),
    );
  }

  const shares: Share[] = [];
  const held: UnmatchedKey[] = [];
  for (const { cells: _cells, fault, ...share } of found.values()) {
    if (!fault) shares.push(share);
    else
      held.push({
        key: share.key,
        ...fault,
        rowCount: rowCountOf(share),
      });
  }
  if (fromData && shares.length > maxBurstMails)
    throw new TooManyMails(splitMessages.tooMany(maxBurstMails));
  return {
    shares,
    hasKeylessRows,
    unmatchedRows: held.reduce((sum, { rowCount }) => sum + rowCount, unmatchedRows),
    unmatched: [...held, ...strays.values()].slice(0, LISTED_UNMATCHED_KEYS),
  };
}
