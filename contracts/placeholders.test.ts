import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scanSql } from './placeholders.ts';
import { dialect, type Dialect } from './tables.ts';

const SHARED = ["':no'", "'it''s :no'", '":no"', "-- it's :no\n", "/* ':no; */", 'x::no', 'a := 1'];
/** Pieces of SQL in which nothing is a placeholder, or the end of the statement. */
const INERT: Record<Dialect, string[]> = {
  postgres: [
    ...SHARED,
    "'\\'",
    "E'\\' :no'",
    "E'a'\n'\\' :no'",
    "date'\\'",
    '$$ :no; $$',
    '$a$ $$ :no $a$',
    'a$b$c',
    '/* /* :no */ :no */',
    'tags[1:no]',
    'tags[f(1) :no]',
  ],
  mysql: [...SHARED, "'\\' :no'", '"\\" :no"', '`:no`', '# :no\n', '/* /* :no */'],
  sqlite: [...SHARED, "'\\'", '[:no]', '`:no`', '/* /* :no */'],
};
const OPTIONS = { seed: 20260304, numRuns: 300 };

const queries = fc.constantFrom(...dialect.options).chain((name) =>
  fc.record({
    name: fc.constant(name),
    pieces: fc.array(fc.constantFrom(...INERT[name], ':yes', '(:yes)'), { maxLength: 12 }),
  }),
);

test('finds exactly the placeholders that stand outside strings, names and comments', () => {
  fc.assert(
    fc.property(queries, ({ name, pieces }) => {
      const sql = `SELECT ${pieces.join(' , ')} , 1`;
      const { placeholders, ...rest } = scanSql(`${sql}; -- done`, name);
      expect(placeholders.map(({ start, end }) => sql.slice(start, end))).toEqual(
        pieces.filter((piece) => piece.includes(':yes')).map(() => ':yes'),
      );
      expect(rest).toEqual({ end: sql.length });
    }),
    OPTIONS,
  );
});

test('gives ordered, true positions for any mangled query', () => {
  const noise = fc.string({ unit: fc.constantFrom(...`'"\`$:;/*-#[]\\\nEa😀`), maxLength: 4 });
  const edits = fc.array(fc.tuple(fc.nat(200), fc.nat(3), noise), { maxLength: 6 });
  fc.assert(
    fc.property(queries, edits, ({ name, pieces }, changes) => {
      const sql = changes.reduce(
        (text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut),
        pieces.join(' '),
      );
      const scanned = scanSql(sql, name);
      let reached = 0;
      for (const placeholder of scanned.placeholders) {
        expect(placeholder.start).toBeGreaterThanOrEqual(reached);
        expect(sql.slice(placeholder.start, placeholder.end)).toBe(`:${placeholder.name}`);
        reached = placeholder.end;
      }
      expect(scanned.end).toBeGreaterThanOrEqual(reached);
      expect(scanned.end).toBeLessThanOrEqual(scanned.secondStatement ?? sql.length);
    }),
    OPTIONS,
  );
});

test.each<[Dialect, string, string[]]>([
  ['postgres', 'SELECT :a::date, :b, :a', ['a', 'b', 'a']],
  ['postgres', 'SELECT ARRAY[:a, :b], tags[:c], tags[1: :d], 1 # :e', ['a', 'b', 'c', 'd', 'e']],
  [
    'postgres',
    'SELECT ARRAY[[CASE WHEN x THEN :a END]], tags[CASE WHEN :b THEN 1 END]',
    ['a', 'b'],
  ],
  ['mysql', 'SELECT 1--:a, /*! :b */ 2', ['a', 'b']],
  ['sqlite', 'SELECT :größe', ['größe']],
])('%s: %s', (name, sql, names) => {
  expect(scanSql(sql, name).placeholders.map((each) => each.name)).toEqual(names);
});

test('finds where a second statement starts', () => {
  expect(scanSql('SELECT 1;; DROP x', 'sqlite')).toMatchObject({ end: 8, secondStatement: 11 });
});
