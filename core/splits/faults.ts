// When a key's rows go to nobody, because their reader is in doubt.
import { MAX_KEY_LENGTH } from '../../contracts/limits.ts';
import type { Cell } from '../../contracts/rows.ts';
import { shorten } from '../../contracts/shorten.ts';
import {
  isFromData,
  type SplitDefinition,
  type UnmatchedCause,
  type UnmatchedKey,
} from '../../contracts/splits.ts';
import { addressesOf, addressKey, hasOwnKey, listKey, looseKey } from './keys.ts';
import type { Share } from './shares.ts';

type Fault = Pick<UnmatchedKey, 'cause' | 'values'>;

/** A key as far as its rows have been read. `cells` are the address and the CC of its first row. */
export interface Found extends Share {
  cells: [to: Cell, cc: Cell];
  fault?: Fault;
}

export const SHOWN_LENGTH = 200;

export function faultOf(cause: UnmatchedCause, ...cells: Cell[]): Fault {
  return { cause, values: cells.map((cell) => shorten(cell ?? '', SHOWN_LENGTH)) };
}

export function readersIn(toCell: Cell, ccCell: Cell): Pick<Share, 'to' | 'cc'> | Fault {
  const [to, cc] = [addressesOf(toCell), addressesOf(ccCell)];
  if (to === 'too_many' || cc === 'too_many') return faultOf('too_many_addresses');
  if (to === 'invalid') return faultOf('invalid_address', toCell);
  if (to.length === 0) return faultOf('no_address');
  if (cc === 'invalid') return faultOf('invalid_cc', ccCell);
  const named = new Set(to.map(addressKey));
  return { to, cc: cc.filter((address) => !named.has(addressKey(address))) };
}

export function isComparable({ fault }: Found): boolean {
  return !fault || fault.cause === 'no_address';
}

function differ(one: Cell, other: Cell): boolean {
  if (one === other) return false;
  const [first, second] = [addressesOf(one), addressesOf(other)];
  return !Array.isArray(first) || !Array.isArray(second) || listKey(first) !== listKey(second);
}

/** A key with some rows for another address has no statement that is both whole and surely its own. */
export function disagreement(
  { cells: [to, cc] }: Found,
  toCell: Cell,
  ccCell: Cell,
): Fault | undefined {
  if (differ(to, toCell)) return faultOf('addresses_differ', to, toCell);
  return differ(cc, ccCell) ? faultOf('cc_differs', cc, ccCell) : undefined;
}

/** Why a row goes to nobody when its key is not among those that were found. */
export function strayFault(definition: SplitDefinition, cell: Cell, key: string | null): Fault {
  if (!isFromData(definition)) return faultOf(key === null ? 'no_address' : 'not_listed');
  if (key === null)
    return hasOwnKey(definition) ? faultOf('no_key') : (readersIn(cell, null) as Fault);
  return faultOf(isTooLong(definition, key) ? 'long_key' : 'not_in_first_section');
}

export function isTooLong(definition: SplitDefinition, key: string): boolean {
  return key.length > MAX_KEY_LENGTH && hasOwnKey(definition);
}

export function groupedLoosely(entries: Iterable<Found>): Map<string, Found[]> {
  const groups = new Map<string, Found[]>();
  for (const entry of entries) {
    const group = groups.get(looseKey(entry.key)) ?? [];
    if (group.push(entry) === 1) groups.set(looseKey(entry.key), group);
  }
  return groups;
}
