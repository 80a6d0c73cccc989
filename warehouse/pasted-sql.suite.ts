import { expect, test } from 'vitest';
import { harness, type Subject } from './harness.suite.ts';

export function pastedSqlSuite(subject: () => Subject) {
  const { rows, failure } = harness(subject);
  const FROM = "FROM (SELECT 1 AS n, 'x' AS s) t";

  test.each([
    [`SELECT\u00a0n ${FROM}`, 6, 'a no-break space (U+00A0) at line 1, column 7. Replace it with'],
    [
      `SELECT n,\n\u00a0\u00a0s ${FROM}`,
      10,
      'a no-break space (U+00A0) at line 2, column 1, and 1 more',
    ],
    [`SELECT '\u00a0', n\u202f+ 1 ${FROM}`, 13, 'a narrow no-break space (U+202F)'],
    ['SELECT 1;\u00a0', 9, 'a no-break space (U+00A0)'],
    [`SELECT n\u200b ${FROM}`, 8, 'a zero-width space (U+200B) at line 1, column 9. Delete it.'],
    ['SELECT :start_date\u2060', 18, 'a word joiner (U+2060)'],
    [`SELECT n\ufeff ${FROM}`, 8, 'a byte order mark (U+FEFF)'],
    [`SELECT ‘x’ ${FROM}`, 7, 'a typographic quote (U+2018)'],
    [`SELECT “n” ${FROM}`, 7, 'a typographic double quote (U+201C)'],
    [`SELECT n – 1 ${FROM}`, 9, 'an en dash (U+2013)'],
    [`SELECT n，s ${FROM}`, 8, '(U+FF0C) at line 1, column 9. Replace it with a plain ,'],
    [`SELECT n ≥ 1 ${FROM}`, 9, 'a sign that SQL does not know (U+2265)'],
    [
      'SELE\u0421T 1',
      4,
      'a look-alike character (U+0421) at line 1, column 5. Replace it with a plain C',
    ],
  ])('names the character that breaks %j', async (sql, position, message) => {
    const error = await failure(sql);
    expect(error).toMatchObject({ kind: 'sql', position });
    expect(error.message.split('\n')[0]).toContain(message);
    expect(error.message).toMatch(/\nThe error was: \S/);
  });

  test('runs a query that the database can read, whatever its characters', async () => {
    const sql = "SELECT 'a\u00a0’b' AS “Total”, 2 AS net\u00a0sum /* \u200b */";
    expect(await rows(sql)).toEqual([['a\u00a0’b', '2']]);
  });

  test('blames no character of a string, a comment or a foreign name', async () => {
    const sql = "SELECT '\u00a0“' AS größe, 1 AS сорт, 2 AS 売上１, nothing_such -- \u200b’";
    expect((await failure(sql)).message).toMatch(/^(?!The query has).*nothing_such/);
  });
}
