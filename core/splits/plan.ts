// Finds, in one pass over a split report's rows, who gets a mail and which rows go to nobody.
import { LISTED_UNMATCHED_KEYS, MAX_KEY_LENGTH } from '../../contracts/limits.ts';
import type { Cell } from '../../contracts/rows.ts';
import { shorten } from '../../contracts/shorten.ts';
import {
  isFromData,
  type SplitDefinition,
  splitMessages,
  type UnmatchedCause,
  type UnmatchedKey,
} from '../../contracts/splits.ts';
import type { Part } from '../../documents/document.ts';
import { forEachRow } from '../../sheets/row-file/columns.ts';
import {
  addressesOf,
  addressKey,
  BurstColumnError,
  hasOwnKey,
  isShared,
  keyColumnOf,
  keyReader,
  listKey,
  placeOfColumn,
} from './keys.ts';

/** One mail of a split report. */
export interface Share {
  key: string;
  to: string[];
  cc: string[];
  /** How many rows it has in each section, and how many bytes they take. A shared section has none. */
  rows: number[];
  bytes: number[];
}

export interface Split {
  /** In the order of the list, or of their first rows. */
  shares: Share[];
  /** In all sections. */
  unmatchedRows: number;
  unmatched: UnmatchedKey[];
  /** Some rows have no key. Once they are mended, they may join a key that has had its mail. */
  hasKeylessRows?: boolean;
}

export class TooManyMails extends Error {
  override name = 'TooManyMails';
}

type Fault = Pick<UnmatchedKey, 'cause' | 'values'>;

/** A key as far as its rows have been read. `cells` are the address and the CC of its first row. */
interface Found extends Share {
  cells: [to: Cell, cc: Cell];
  fault?: Fault;
}

const SHOWN_LENGTH = 200;
const ADDRESSES_PER_MAIL = 10;

function faultOf(cause: UnmatchedCause, ...cells: Cell[]): Fault {
  return { cause, values: cells.map((cell) => shorten(cell ?? '', SHOWN_LENGTH)) };
}

export function emptyShare(key: string, to: string[], sections: number): Share {
  const none = (): number[] => new Array<number>(sections).fill(0);
  return { key, to, cc: [], rows: none(), bytes: none() };
}

export function hasRows({ rows }: Share): boolean {
  return rows.some((count) => count > 0);
}

/** The share that has this key, or else those that go to this address. */
export function sharesFor<Own extends Share>(
  { shares }: { shares: Own[] },
  keyOrAddress: string,
): Own[] {
  const keyed = shares.filter(({ key }) => key === keyOrAddress);
  const address = addressKey(keyOrAddress);
  return keyed.length > 0
    ? keyed
    : shares.filter(({ to, cc }) => [...to, ...cc].some((each) => addressKey(each) === address));
}

function readersIn(toCell: Cell, ccCell: Cell): Pick<Share, 'to' | 'cc'> | Fault {
  const [to, cc] = [addressesOf(toCell), addressesOf(ccCell)];
  if (to === 'too_many' || cc === 'too_many') return faultOf('too_many_addresses');
  if (to === 'invalid') return faultOf('invalid_address', toCell);
  if (to.length === 0) return faultOf('no_address');
  if (cc === 'invalid') return faultOf('invalid_cc', ccCell);
  const named = new Set(to.map(addressKey));
  return { to, cc: cc.filter((address) => !named.has(addressKey(address))) };
}

function isComparable({ fault }: Found): boolean {
  return !fault || fault.cause === 'no_address';
}

function differ(one: Cell, other: Cell): boolean {
  if (one === other) return false;
  const [first, second] = [addressesOf(one), addressesOf(other)];
  return !Array.isArray(first) || !Array.isArray(second) || listKey(first) !== listKey(second);
}

/** A key with some rows for another address has no statement that is both whole and surely its own. */
function disagreement({ cells: [to, cc] }: Found, toCell: Cell, ccCell: Cell): Fault | undefined {
  if (differ(to, toCell)) return faultOf('addresses_differ', to, toCell);
  return differ(cc, ccCell) ? faultOf('cc_differs', cc, ccCell) : undefined;
}

/** Why a row goes to nobody when its key is not among those that were found. */
function strayFault(definition: SplitDefinition, cell: Cell, key: string | null): Fault {
  if (!isFromData(definition)) return faultOf(key === null ? 'no_address' : 'not_listed');
  if (key === null)
    return hasOwnKey(definition) ? faultOf('no_key') : (readersIn(cell, null) as Fault);
  return faultOf(isTooLong(definition, key) ? 'long_key' : 'not_in_first_section');
}

function isTooLong(definition: SplitDefinition, key: string): boolean {
  return key.length > MAX_KEY_LENGTH && hasOwnKey(definition);
}

/** Visits each row of a section with its cells in these columns, and with its size. */
async function forEachOwnRow(
  parts: Part[],
  index: number,
  names: (string | null)[],
  visit: (cells: Cell[], bytes: number) => void,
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

  function count(index: number, [cell = null, to = null, cc = null]: Cell[], bytes: number): void {
    const key = keyOf(cell);
    let entry = key === null ? undefined : found.get(key);
    if (fromData && index === 0 && key !== null && !isTooLong(definition, key)) {
      if (!entry) entry = add(key, [to, cc], readersIn(to, cc));
      else if (isComparable(entry)) entry.fault = disagreement(entry, to, cc) ?? entry.fault;
    }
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
    await forEachOwnRow(parts, index, [keyColumnOf(definition), ...readers], (cells, bytes) =>
      count(index, cells, bytes),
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
        rowCount: share.rows.reduce((sum, rows) => sum + rows),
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
