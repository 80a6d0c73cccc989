// How a row tells whose it is.
import { LRUCache } from 'lru-cache';
import { addressesIn } from '../../contracts/addresses.ts';
import type { Section } from '../../contracts/layout.ts';
import { MAX_CELL_ADDRESSES, MAX_KEY_LENGTH } from '../../contracts/limits.ts';
import { type Cell, isNumeric, type ResultColumn } from '../../contracts/rows.ts';
import { folded } from '../../contracts/search.ts';
import { isFromData, type SplitDefinition } from '../../contracts/splits.ts';
import { columnsNamed } from '../../sheets/row-file/columns.ts';

/** A column that the report is split by is missing, or there are two of that name. */
export class BurstColumnError extends Error {
  override name = 'BurstColumnError';
}

/** What a cell holds in place of a list of addresses. An empty cell is an empty list. */
export type CellFault = 'invalid' | 'too_many';

/** Enough for each address to have a name. */
const MAX_CELL_LENGTH = MAX_CELL_ADDRESSES * 500;
const MOST_REMEMBERED_CHARACTERS = 4_000_000;

/** The first section is always split. */
export function isShared({ shared }: Section, index: number): boolean {
  return shared && index > 0;
}

/** The form in which addresses are compared. */
export function addressKey(address: string): string {
  return address.trim().toLowerCase();
}

/** The same for the same addresses, in whatever order. */
export function listKey(addresses: string[]): string {
  return addresses.map(addressKey).sort().join(', ');
}

export function addressesOf(cell: Cell): string[] | CellFault {
  if (cell === null) return [];
  if (cell.length > MAX_CELL_LENGTH) return 'invalid';
  const addresses = addressesIn(cell) ?? 'invalid';
  return addresses !== 'invalid' && addresses.length > MAX_CELL_ADDRESSES ? 'too_many' : addresses;
}

/** Whether the key is a value of its own, such as a customer's number, and not the address. */
export function hasOwnKey({ burstColumn, burstKeyColumn }: SplitDefinition): boolean {
  return burstKeyColumn !== null && burstKeyColumn !== burstColumn;
}

export function keyColumnOf({ burstColumn, burstKeyColumn }: SplitDefinition): string {
  return burstKeyColumn ?? burstColumn ?? '';
}

export type KeyReader = (cell: Cell, column: ResultColumn) => string | null;

const TRAILING_ZEROS = /^(-?\d+)(?:\.0+|(\.\d*[1-9])0+)$/;

/** As SQL compares them: numbers by value, and text without the padding of a CHAR. `ab` and `AB` may be two customers. */
function ownKeyOf(cell: Cell, column: ResultColumn): string | null {
  if (!cell?.trim()) return null;
  if (cell.length > MAX_KEY_LENGTH) return cell.trimEnd();
  return isNumeric(column) ? cell.replace(TRAILING_ZEROS, '$1$2') : cell.trimEnd();
}

/** The same for two keys that a join may have taken for one: `AB` and `ab`, `007` and `7.0`, a date and its midnight. */
export function looseKey(key: string): string {
  const plain = folded(key)
    .trim()
    .replace(/ 00:00:00$/, '');
  return plain.replace(/^0+(?=\d)/, '').replace(TRAILING_ZEROS, '$1$2');
}

/** Gives the key of a row from the cell in its key column, or `null` if it has none. */
export function keyReader(definition: SplitDefinition): KeyReader {
  if (!isFromData(definition)) return (cell) => addressKey(cell ?? '') || null;
  if (hasOwnKey(definition)) return ownKeyOf;
  // Most rows repeat a cell that was read before.
  const remembered = new LRUCache<string, string>({
    maxSize: MOST_REMEMBERED_CHARACTERS,
    sizeCalculation: (_key, cell) => cell.length + 1,
    memoMethod(cell) {
      const addresses = addressesOf(cell);
      return Array.isArray(addresses) ? listKey(addresses) : '';
    },
  });
  return (cell) => remembered.memo(cell ?? '') || null;
}

export function placeOfColumn(columns: readonly ResultColumn[], name: string): number {
  const [place, second] = columnsNamed(columns, name);
  if (place === undefined) {
    const names = columns.map((column) => column.name).join(', ');
    throw new BurstColumnError(`The result has no column "${name}". Its columns are: ${names}`);
  }
  if (second !== undefined)
    throw new BurstColumnError(`The result has more than one column named "${name}"`);
  return place;
}
