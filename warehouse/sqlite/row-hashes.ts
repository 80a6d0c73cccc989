import { hash } from 'node:crypto';
import { HASH_DIGITS, type RowHashes, type Target } from '../load/session.ts';
import type { LoadRow } from '../port.ts';
import type { Stored } from './cells.ts';
import type { Connection } from './connection.ts';
import { keyCondition, valuesOf } from './write.ts';

function hashOf(values: Stored[]): bigint {
  const typed = values.map((value) =>
    Buffer.isBuffer(value) ? `blob ${hash('sha256', value)}` : `${typeof value} ${value}`,
  );
  return BigInt(`0x${hash('sha256', JSON.stringify(typed)).slice(0, HASH_DIGITS)}`);
}

/** The transaction already keeps every other writer out. */
export function hashMatches(
  database: Connection,
  table: string,
  target: Target,
  rows: readonly LoadRow[],
): RowHashes {
  const select = database
    .prepare<[Stored[]], Stored[]>(`SELECT * FROM ${table} WHERE ${keyCondition(target)}`)
    .raw()
    .safeIntegers();
  const hashes: RowHashes = new Map();
  for (const row of rows) {
    for (const found of select.iterate(valuesOf(target.keys, row))) {
      hashes.set(row.row, (hashes.get(row.row) ?? 0n) + hashOf(found));
    }
  }
  return hashes;
}
