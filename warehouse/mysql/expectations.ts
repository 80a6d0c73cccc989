import mysql from 'mysql2';
import type { SqlToken } from '../../contracts/sql-tokens.ts';
import type { QueryRequest } from '../port.ts';
import { type Connection, isRefusal, isTransient, prepare, run } from './connection.ts';
import { fillPlaceholders, type ValueUse } from './placeholders.ts';

type Expected = 'exact' | 'float' | 'date' | 'text';

export interface Use extends ValueUse {
  expected?: Expected;
  /** The query itself names this text, as `:span = 'Last 365 days'` does. */
  isLabel?: boolean;
  /**
   * Here the text is not read as a date or a number: `:day = ''`, `nullif(:day, '')`, `:day AS
   * since`.
   */
  isUnconverted?: boolean;
}

const { Types } = mysql;
const EXPECTED = new Map<number | undefined, Expected>([
  [Types.LONGLONG, 'exact'],
  [Types.NEWDECIMAL, 'exact'],
  [Types.DOUBLE, 'float'],
  [Types.DATE, 'date'],
  [Types.DATETIME, 'date'],
  [Types.VAR_STRING, 'text'],
  [Types.LONG_BLOB, 'text'],
]);

export function expectsNumber({ expected }: Use): boolean {
  return expected === 'exact' || expected === 'float';
}

/**
 * Learns which type MySQL expects in the place of each text value, by preparing the query with a
 * `?` for each. GROUP BY takes no two `?` for equal, so ONLY_FULL_GROUP_BY is turned off meanwhile.
 */
export async function expectations(
  connection: Connection,
  request: QueryRequest,
  tokens: readonly SqlToken[],
): Promise<Use[]> {
  const { text, markers } = fillPlaceholders(request, () => 'marker');
  if (markers.every(({ type }) => type !== 'text')) return markers;
  await run(
    connection,
    `SET @mode = @@sql_mode,
      sql_mode = replace(replace(concat(@@sql_mode, ','), 'ANSI,', ''), 'ONLY_FULL_GROUP_BY', '')`,
  );
  const types = await prepare(connection, text).catch((error: unknown) => {
    // An error in the query is reported later, when the query is prepared with its values.
    if (isRefusal(error) && !isTransient(error)) return [];
    throw error;
  });
  connection.unprepare(text);
  await run(connection, 'SET sql_mode = @mode, @mode = NULL');

  const quoted = tokens.filter(({ kind }) => kind === 'quoted');
  const labels = new Set(quoted.map((token) => token.text.slice(1, -1).toLowerCase()));
  const unconverted = new Set(
    tokens.filter((_, at) => isUnconverted(tokens, at)).map(({ start }) => start),
  );
  return markers.map((use, at) => {
    if (use.type !== 'text') return use;
    const isLabel = labels.has(use.value.toLowerCase());
    return {
      ...use,
      expected: EXPECTED.get(types[at]),
      isLabel,
      isUnconverted: unconverted.has(use.start),
    };
  });
}

function isUnconverted(tokens: readonly SqlToken[], at: number): boolean {
  if (tokens[at]?.kind !== 'placeholder') return false;
  const shape = (from: number, to: number): string =>
    tokens
      .slice(Math.max(0, from), to)
      .map(({ kind, text }) => (kind === 'quoted' ? "''" : text.toLowerCase()))
      .join(' ');
  const [before, after] = [shape(at - 2, at), shape(at + 1, at + 4)];
  return /^(nullif \(|'' =)$/.test(before) || /^((=|< >|! =|in \() ''|(as|is) )/.test(after);
}
