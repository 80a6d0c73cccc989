import mysql from 'mysql2';
import { hexOf } from '../../contracts/tables.ts';
import { fillsItself, type Target, type TargetColumn } from '../load/session.ts';
import { backtickName } from '../names.ts';
import type { LoadRow } from '../port.ts';
import type { Relation } from './schema.ts';
import type { Clock } from './time-zone.ts';

export interface Job {
  table: Relation;
  target: Target;
  clock: Clock;
}

const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;

export function insertSql(job: Job, rows: readonly LoadRow[]): string {
  const { table, target } = job;
  const valueOf = (column: TargetColumn, row: LoadRow): string => {
    // With NO_AUTO_VALUE_ON_ZERO, DEFAULT would store 0 where NULL takes the next number.
    const takesDefault = fillsItself(column) && column.name !== table.autoIncrement;
    return takesDefault && row.cells[column.index] === null ? 'DEFAULT' : literal(job, column, row);
  };
  const names = target.columns.map(({ name }) => backtickName(name));
  const tuples = rows.map(
    (row) => `(${target.columns.map((column) => valueOf(column, row)).join()})`,
  );
  return `INSERT INTO ${table.path} (${names.join()}) VALUES ${tuples.join()}`;
}

/** Counts, by file row, the table's rows that have its key. */
export function matchSql(job: Job, rows: readonly LoadRow[]): string {
  return `SELECT s.n, count(*) AS matches FROM ${joinSql(job, job.target.keys, rows)}
    WHERE ${keyFilter(job, rows)} GROUP BY s.n`;
}

export function updateSql(job: Job, rows: readonly LoadRow[]): string {
  const assignments = job.target.columns.map((column) => {
    const [own, given] = [`t.${backtickName(column.name)}`, `s.c${column.index}`];
    return `${own} = ${fillsItself(column) ? `coalesce(${given}, ${own})` : given}`;
  });
  return `UPDATE ${joinSql(job, job.target.columns, rows)} SET ${assignments.join()}
    WHERE ${keyFilter(job, rows)}`;
}

/** Picks the rows of the table `t` that share a key with these. */
export function keyFilter(job: Job, rows: readonly LoadRow[]): string {
  const { keys } = job.target;
  if (!keys.length) return 'true';
  const tuples = rows.map((row) => `(${keys.map((key) => literal(job, key, row)).join()})`);
  return `(${keys.map(({ name }) => `t.${backtickName(name)}`).join()}) IN (${tuples.join()})`;
}

/** Joins the table `t` to the rows `s`. An empty first member gives `s` the columns' collations. */
export function joinSql(
  job: Job,
  columns: readonly TargetColumn[],
  rows: readonly LoadRow[],
): string {
  const { path } = job.table;
  const heads = columns.map(
    ({ name, type, index }) => `${type === 'text' ? backtickName(name) : 'NULL'} AS c${index}`,
  );
  const members = rows.map(
    (row) => `SELECT ${[row.row, ...columns.map((column) => literal(job, column, row))].join()}`,
  );
  const matches = job.target.keys.map((key) => `t.${backtickName(key.name)} = s.c${key.index}`);
  return `${path} t JOIN (
    SELECT ${['0 AS n', ...heads].join()} FROM ${path} WHERE false
    UNION ALL ${members.join(' UNION ALL ')}
  ) s ON ${matches.join(' AND ') || 'true'}`;
}

function numberLiteral({ floatBits, scale, declaredType }: TargetColumn, cell: string): string {
  // Such a column is compared by its two digits.
  if (declaredType === 'year(2)') return cell.slice(2);
  if (!floatBits || scale !== undefined) return cell;
  // Without an exponent it would be a DECIMAL, which holds neither very large nor very small numbers.
  // A FLOAT is compared as a double, and its 0.1 is not a double's.
  return (floatBits === 32 ? Math.fround(Number(cell)) : Number(cell)).toExponential();
}

/** Numbers go unquoted, because the server compares text with a number as floats. */
function literal({ clock }: Job, column: TargetColumn, { cells }: LoadRow): string {
  const cell = cells[column.index] ?? null;
  if (cell === null) return 'NULL';
  if (column.type === 'boolean') return cell === 'true' ? '1' : '0';
  if (column.form === 'bytes') return `X'${hexOf(cell) ?? Buffer.from(cell).toString('hex')}'`;
  if ((column.type === 'integer' || column.type === 'decimal') && NUMBER.test(cell))
    return numberLiteral(column, cell);
  if (column.type === 'date') return `DATE${mysql.escape(cell)}`;
  if (column.type !== 'datetime') return mysql.escape(cell);
  return `TIMESTAMP${mysql.escape(column.zoned ? clock.toSession(cell) : cell)}`;
}
