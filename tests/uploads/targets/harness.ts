import { expect } from 'vitest';
import { DEFAULT_LIMITS } from '../../../contracts/limits.ts';
import { prepareUpload } from '../../../sheets/prepare-upload.ts';
import type { Warehouse } from '../../../warehouse/port.ts';
import { newName, type Sql } from '../helpers.ts';

export interface TypeCase {
  /** By a file's text: what the database's own driver reads back. */
  stores?: Record<string, string>;
  /** Texts that come back as they are. */
  keeps?: string[];
  refuses?: string[];
  /** The SQL that shows the column `$` as text, where the driver would not. */
  shown?: string;
  /** The database cannot compare two of its values. */
  noKey?: boolean;
}

export interface Database {
  warehouse: Warehouse;
  sql: Sql;
}

/**
 * Goes into every type, and may be stored only as itself, as a type's case says, or as one of these.
 * The files have a decimal point and the day first.
 */
const AWKWARD: Record<string, RegExp | null> = {
  '12,50': null,
  '1,200': /^\$?0*1,?200(\.0+)?$/,
  '12.5': /^\$?0*12\.50*$/,
  '0.1234567890123456789012345678901234567891': null,
  '007': /^\$?0*7(\.0+)?$/,
  '-1': /^-\$?1(\.0+)?$/,
  '2': /^\$?0*2(\.0+)?$/,
  '1e3': /^\$?0*1,?000(\.0+)?$/,
  '0x1F': null,
  '99999999999999999999999': /^9{23}(\.0+)?$/,
  '03/04/2025': /^2025-04-03( 00:00:00(\.0+)?)?$|^2025-04-02 22:00:00(\.0+|\+00)?$/,
  '2025-03-04 10:30': /^2025-03-04 (10:30:00(\.0+)?|09:30:00(\.0+|\+00)?)$/,
  '10:30 IST': null,
  now: null,
  yesterday: null,
  'a\\101': null,
  ['x'.repeat(300)]: null,
};

const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;

/** Reads a file with the titles `id` and `names`, and loads it. Gives each bad row's reason. */
export async function upload(
  { warehouse }: Database,
  table: string,
  names: string[],
  rows: string[][],
  { read = {}, described, ...load }: any = {},
) {
  const columns = ['id', ...names];
  const lines = [columns, ...rows].map((cells) => `${cells.map(quoted).join()}\n`);
  const timeZone = read.timeZone ?? 'Europe/Berlin';
  const { good, bad, warnings, rounded } = await prepareUpload({
    bytes: Buffer.from(lines.join('')),
    fileName: 'values.csv',
    mapping: columns.map((column) => ({ title: column, column })),
    columns: (described ?? (await warehouse.table(table))).columns,
    rules: [],
    limits: DEFAULT_LIMITS,
    options: { roundDecimals: false, decimalMark: '.', dateOrder: 'DMY', timeZone, ...read },
  });
  const request = { table, columns, rows: good, mode: 'insert', keyColumns: [], timeZone, ...load };
  const result = await warehouse.load(request);
  const reasons = new Map([
    ...bad.map(({ row, error }) => [row - 2, error] as const),
    ...result.refused.map(({ row, message }) => [row - 2, message] as const),
  ]);
  return { ...result, reasons, warnings, rounded };
}

/** Another way to hold the type, such as an array of it. */
export interface Holder {
  type: string;
  written(text: string): string;
  /** The SQL that takes the value out of the column `$`. */
  taken: string;
}

/** Inserts and then updates the case's values and the awkward ones, and uses one as a key. */
export async function checkType(
  database: Database,
  type: string,
  { stores = {}, keeps = [], refuses = [], shown = '$', noKey }: TypeCase,
  { holders = [], suffix = '' }: { holders?: Holder[]; suffix?: string } = {},
) {
  const right = new Map([...keeps.map((text) => [text, text] as const), ...Object.entries(stores)]);
  const texts = [...new Set([...right.keys(), ...refuses, ...Object.keys(AWKWARD)])];
  const all: Holder[] = [{ type, written: (text) => text, taken: '$' }, ...holders];
  const names = all.map((_, at) => `value${at}`);
  const table = newName();
  const columns = all.map((holder, at) => `${names[at]} ${holder.type}`);
  await database.sql(`create table ${table} (id integer, ${columns.join()}) ${suffix}`);
  const described = await database.warehouse.table(table);
  const load = (titles: string[], lines: string[][], options = {}) =>
    upload(database, table, titles, lines, { described, ...options });

  const trials = all.flatMap((holder, place) => texts.map((text) => ({ holder, place, text })));
  const rows = trials.map(({ holder, place, text }, id) => [
    String(id),
    ...names.map((_, at) => (at === place ? holder.written(text) : '')),
  ]);
  const selected = all.map(({ taken }, at) => shown.replaceAll('$', taken.replace('$', names[at])));

  /** Everything that was stored wrongly, refused wrongly, or refused without naming its column. */
  async function faults(reasons: Map<number, string>, ids = [...trials.keys()]) {
    const found = await database.sql(`select id, ${selected.join()} from ${table}`);
    const stored = new Map(found.map(([id, ...values]) => [Number(id), values]));
    return ids.flatMap((id) => {
      const { holder, place, text } = trials[id];
      const [value, reason] = [stored.get(id)?.[place] ?? null, reasons.get(id)];
      // Inside another value, only the plain way to write it has to be taken.
      const isNeeded = place === 0 ? right.has(text) : text === keeps[0];
      const isRight = right.has(text)
        ? value === right.get(text)
        : !refuses.includes(text) && (value === text || AWKWARD[text]?.test(value));
      const isNamed = reason?.includes(names[place]) || /type bit\b/.test(reason);
      const isFine = reason ? !isNeeded && value === null && isNamed : isRight;
      return isFine ? [] : [`${holder.type}: ${text} -> ${value} (${reason ?? 'stored'})`];
    });
  }

  const inserted = await load(names, rows);
  expect(await faults(inserted.reasons)).toEqual([]);

  const blanks = rows.map(([id]) => `(${id})`);
  await database.sql(`delete from ${table}; insert into ${table} (id) values ${blanks.join()}`);
  const updated = await load(names, rows, {
    mode: 'upsert',
    keyColumns: ['id'],
  });
  expect(await faults(updated.reasons)).toEqual([]);

  // A file without a bad row can take a faster way.
  const clean = [...trials.keys()].filter((id) => !inserted.reasons.has(id));
  if (clean.length === 0) return;
  const whole = { mode: 'replace', withFingerprint: true };
  const replaced = await load(
    names,
    clean.map((id) => rows[id]),
    whole,
  );
  expect(replaced).toMatchObject({ committed: true, deleted: rows.length });
  expect(await faults(new Map(), clean)).toEqual([]);

  if (noKey) return;
  const key = [rows[clean[0]].slice(0, 2)];
  const keyed = { keyColumns: [names[0]], withFingerprint: true };
  const again = await load([names[0]], key, { ...keyed, mode: 'replace' });
  expect(again.deleted).toBeGreaterThan(0);
  const last = await load([names[0]], key, { ...keyed, mode: 'upsert' });
  expect(last).toMatchObject({ updated: 1, inserted: 0 });
}

/** Gives the same case to several types. */
export function alike(types: string[], each: TypeCase): Record<string, TypeCase> {
  return Object.fromEntries(types.map((type) => [type, each]));
}

export function integers(min: bigint, max: bigint): TypeCase {
  return {
    keeps: [String(max), String(min)],
    refuses: [String(max + 1n), String(min - 1n), '1.5'],
  };
}
