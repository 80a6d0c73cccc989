import type { LoadRequest, LoadRow, RefusedRow } from '../port.ts';
import { trimFraction, wallTimeShifter } from '../wall-time.ts';
import { refusal } from './messages.ts';
import { fillsItself, type LoadSession, type TargetColumn } from './session.ts';

export interface Screened {
  rows: readonly LoadRow[];
  refused: RefusedRow[];
}

/** Refuses rows whose key is empty, or in an upsert repeats that of an earlier row. */
export async function screenKeys(session: LoadSession, request: LoadRequest): Promise<Screened> {
  const { keys } = session.target;
  if (!keys.length) return { rows: request.rows, refused: [] };

  const isUpsert = request.mode === 'upsert';
  const rows: LoadRow[] = [];
  const refused: RefusedRow[] = [];
  const seen = new Map<string, LoadRow[]>();
  const inUtc = wallTimeShifter(request.timeZone ?? 'UTC', 'UTC');
  const looseKey = (key: TargetColumn, cell: string): string =>
    loosely(key, key.type === 'datetime' && key.zoned ? inUtc(cell) : cell);

  for (const row of request.rows) {
    const empty = keys.filter((key) => row.cells[key.index] === null);
    // A key may be empty in a new row if the database generates it.
    const needed = empty.find((key) => !(isUpsert && key.type === 'integer' && fillsItself(key)));
    if (needed) {
      refused.push({ row: row.row, message: refusal.emptyKey(needed.name) });
      continue;
    }
    if (isUpsert && !empty.length) {
      const loose = JSON.stringify(keys.map((key) => looseKey(key, row.cells[key.index] ?? '')));
      const alike = seen.get(loose) ?? [];
      const first = alike.length ? await findSameKey(session, alike, row) : undefined;
      if (first) {
        refused.push({
          row: row.row,
          message: refusal.repeatedKey(session.target, row, first.row),
        });
        continue;
      }
      seen.set(loose, [...alike, row]);
    }
    rows.push(row);
  }
  return { rows, refused };
}

/** One row for each different key. */
export function distinctKeys(keys: readonly TargetColumn[], rows: readonly LoadRow[]): LoadRow[] {
  const keyOf = (row: LoadRow): string => JSON.stringify(keys.map((key) => row.cells[key.index]));
  return [...new Map(rows.map((row) => [keyOf(row), row])).values()];
}

/**
 * Text is compared without anything that a collation might ignore. The database is then asked
 * whether keys that look alike really are equal.
 */
function loosely(key: TargetColumn, cell: string): string {
  if (key.type === 'decimal' && /e/i.test(cell)) return String(Number(cell));
  if (key.type === 'decimal' || key.type === 'datetime') return trimFraction(cell);
  if (key.type !== 'text') return cell;
  return cell.normalize('NFKD').replace(/\p{M}/gu, '').toUpperCase().trimEnd();
}

async function findSameKey(
  session: LoadSession,
  earlier: readonly LoadRow[],
  row: LoadRow,
): Promise<LoadRow | undefined> {
  const textKeys = session.target.keys.filter((key) => key.type === 'text');
  for (const other of earlier) {
    let isSame = true;
    for (const key of textKeys) {
      const [first, second] = [other.cells[key.index] ?? '', row.cells[key.index] ?? ''];
      isSame &&= first === second || (await session.isSameValue(key, first, second));
    }
    if (isSame) return other;
  }
  return undefined;
}
