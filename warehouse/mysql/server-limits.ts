import { QueryError } from '../errors.ts';
import type { QueryRequest } from '../port.ts';
import { backstopSeconds } from '../query/limits.ts';
import { ALL_ROWS, run, type Connection, type Product } from './connection.ts';

const MB = 1024 * 1024;
const ENDLESS = 2 ** 32 - 1;
/**
 * MariaDB compares only this many bytes of a text when it sorts, ranks or partitions. MySQL's
 * setting is left alone: MySQL pads every sort key to this length, which would make each sort by
 * text very slow.
 */
const SORTED_BYTES = 16 * 1024;
/** A sort fails unless 15 rows fit. The server takes only as much of it as a sort needs. */
const SORT_BUFFER_BYTES = 32 * MB;
/** MySQL keeps as many by default, and lets only an admin change that. */
const MAX_WARNINGS = 1024;
/** A regular expression gave up; GROUP_CONCAT was cut; a text past `max_allowed_packet` is NULL. */
const WRONG_VALUE_WARNINGS = [1139, 1260, 1301];

/** Lifts the session's limits that would cut or stop a result. The time limit takes their place. */
export async function liftLimits(
  connection: Connection,
  product: Product,
  { sql, limits, firstRows }: QueryRequest,
): Promise<void> {
  const seconds = backstopSeconds(limits);
  // MySQL 5.7 has no recursion, and skips what a comment marks for 8.0.
  const ownSettings =
    product === 'MariaDB'
      ? `max_statement_time = ${seconds}, max_recursive_iterations = ${ENDLESS},
      ${atLeast('max_sort_length', SORTED_BYTES)}, max_error_count = ${MAX_WARNINGS}`
      : `max_execution_time = ${seconds * 1000} /*!80000 , cte_max_recursion_depth = ${ENDLESS} */`;
  // Outside strict mode, a recursion's values are cut to fit the types of its first row.
  const strict = isRecursive(sql) ? ',STRICT_ALL_TABLES' : '';
  await run(
    connection,
    `SET NAMES utf8mb4,
      sql_mode = concat(replace(@@sql_mode, 'NO_BACKSLASH_ESCAPES', ''), '${strict}'),
      sql_select_limit = ${firstRows ?? ALL_ROWS}, group_concat_max_len = ${1024 * MB},
      ${atLeast('sort_buffer_size', SORT_BUFFER_BYTES)},
      sql_notes = 0, net_write_timeout = ${seconds}, ${ownSettings}`,
  );
}

export function isRecursive(sql: string): boolean {
  return /\brecursive\b/i.test(sql);
}

function atLeast(setting: string, least: number): string {
  return `${setting} = CAST(greatest(@@${setting}, ${least}) AS UNSIGNED)`;
}

/** Judges a warning of the server, and gives the refusal if it tells of a wrong value. */
type Judge = (warning: string) => QueryError | undefined;

/** Some limits no session can lift. At those the server gives a wrong value, and only warns. */
export async function refuseWrongValues(connection: Connection, judge?: Judge): Promise<void> {
  const sql = `SHOW WARNINGS LIMIT ${MAX_WARNINGS}`;
  for (const { Code, Message } of await run<{ Code: number; Message: string }[]>(connection, sql)) {
    if (WRONG_VALUE_WARNINGS.includes(Code))
      throw new QueryError('sql', `A limit of the database changed a value: ${Message}`);
    const refusal = judge?.(Message);
    if (refusal) throw refusal;
  }
}
