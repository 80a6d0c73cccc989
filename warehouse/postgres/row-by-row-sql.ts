import pg from 'pg';
import { fillsItself, type Target, type TargetColumn } from '../load/session.ts';
import { quoteName } from '../names.ts';
import { GAP, keptEnds, MAX_REASON_LENGTH } from '../shorten.ts';
import type { Relation } from './schema.ts';

export interface Job {
  table: Relation;
  target: Target;
  isUpsert: boolean;
}

export const STAGE = 'pg_temp.almanac_stage';
export const FAILURES = 'pg_temp.almanac_failures';
export const UPDATED_COUNT = 'almanac.updated';
/** Raised below for a key that matches several rows. */
export const AMBIGUOUS = 'P0003';
/** The classes of error that one row can cause. Any other ends the load. */
const ROW_FAULTS = `data_exception OR integrity_constraint_violation OR plpgsql_error
  OR program_limit_exceeded OR with_check_option_violation`;
/**
 * Some types reject a text with one of these errors. They count against the row only while one of
 * its cells is being cast.
 */
const PARSE_FAULTS = `syntax_error_or_access_rule_violation OR invalid_schema_name
  OR feature_not_supported OR internal_error`;

function valueSql({ table }: Job, column: TargetColumn, record: string): string {
  return `${record}.c${column.index}::${table.casts.get(column.name)}`;
}

export function keysSql(job: Job, record: string): string {
  const matches = job.target.keys.map(
    (c) => `t.${quoteName(c.name)} = ${valueSql(job, c, record)}`,
  );
  return matches.join(' AND ') || 'true';
}

/** Text that a column's type may reject, as uuid, json or an enum can. */
function isParsed({ table }: Job, column: TargetColumn): boolean {
  const isPlain = /^(text|character varying|bpchar)$/.test(table.casts.get(column.name) ?? '');
  return column.type === 'text' && !isPlain;
}

const LAST_ZEROS = String.raw`(\.\d*[1-9])0+(?!\d)|\.0+(?!\d)`;

/** Spacing, case and a fraction's last zeros do not count: `(1.0,2)` is printed as `(1, 2)`. */
function printedCheckSql(job: Job, column: TargetColumn): string {
  const given = `almanac_row.c${column.index}`;
  const loosely = (text: string): string =>
    `lower(replace(regexp_replace(${text}, '${LAST_ZEROS}', '\\1', 'g'), ' ', ''))`;
  const printed = `format('%s', ${valueSql(job, column, 'almanac_row')})`;
  const advice = `" as it is written. Write it as a report shows the type ${column.declaredType}`;
  return `IF ${loosely(printed)} <> ${loosely(given)} THEN RAISE data_exception USING MESSAGE =
    'the database would not keep "' || ${given} || ${pg.escapeLiteral(advice)}; END IF;`;
}

/** Casts each such cell by itself, so that a failure can name its column. */
function parseSql(job: Job, columns: readonly TargetColumn[]): string {
  const steps = columns
    .filter((column) => isParsed(job, column))
    .flatMap((column) => [
      `culprit := ${pg.escapeLiteral(column.name)};`,
      column.form === 'printed'
        ? printedCheckSql(job, column)
        : `PERFORM ${valueSql(job, column, 'almanac_row')};`,
    ]);
  return `${steps.join(' ')} culprit := NULL;`;
}

/** Shortens a part of an error on the server, because a trigger can make it any length. */
function shortenedSql(text: string): string {
  const { head, tail } = keptEnds(MAX_REASON_LENGTH);
  return `CASE WHEN length(${text}) <= ${MAX_REASON_LENGTH} THEN ${text}
    ELSE left(${text}, ${head}) || ${pg.escapeLiteral(GAP)} || right(${text}, ${tail}) END`;
}

function blockSql(source: string, attempt: string, after: string): string {
  const parts = ['SQLERRM', 'detail', 'coalesce(culprit, blamed)', 'broken'].map(shortenedSql);
  const record = `
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, blamed = COLUMN_NAME,
      broken = CONSTRAINT_NAME;
    INSERT INTO ${FAILURES}
    VALUES (almanac_row.n, SQLSTATE, ${parts.join()});`;
  const block = `
    #variable_conflict use_variable
    DECLARE almanac_row record; culprit text; updated integer := 0;
      detail text; blamed text; broken text;
    BEGIN
      FOR almanac_row IN ${source} LOOP
        BEGIN
          ${attempt}
        EXCEPTION
          WHEN ${ROW_FAULTS} THEN ${record}
          WHEN ${PARSE_FAULTS} THEN IF culprit IS NULL THEN RAISE; END IF; ${record}
        END;
      END LOOP;
      ${after}
    END`;
  return `DO ${pg.escapeLiteral(block)}`;
}

/** A key that cannot be cast would fail the join that finds all the matching rows at once. */
export function screenKeysSql(job: Job): string {
  if (!job.isUpsert || !job.target.keys.some((key) => isParsed(job, key))) return '';
  return blockSql(
    `SELECT * FROM ${STAGE}`,
    parseSql(job, job.target.keys),
    `DELETE FROM ${STAGE} s WHERE s.n IN (SELECT f."row" FROM ${FAILURES} f);`,
  );
}

export function loopSql(job: Job, shapes: Map<string, TargetColumn[]>): string {
  const inserts = [...shapes].map(
    ([shape, given]) => `WHEN almanac_row.shape = '${shape}' THEN ${insertSql(job, given)};`,
  );
  const branches = [...(job.isUpsert ? [updateSql(job)] : []), ...inserts];
  return blockSql(
    job.isUpsert ? matchSql(job) : `SELECT * FROM ${STAGE} s ORDER BY s.n`,
    `${parseSql(job, job.target.columns)} CASE ${branches.join('\n')} END CASE;`,
    `PERFORM set_config('${UPDATED_COUNT}', updated::text, true);`,
  );
}

function insertSql(job: Job, given: readonly TargetColumn[]): string {
  if (!given.length) return `INSERT INTO ${job.table.path} DEFAULT VALUES`;
  const names = given.map(({ name }) => quoteName(name));
  const values = given.map((column) => valueSql(job, column, 'almanac_row'));
  return `INSERT INTO ${job.table.path} (${names.join()}) VALUES (${values.join()})`;
}

/** One join finds where each key's row lies, so that no update has to search, index or not. */
function matchSql(job: Job): string {
  return `
    SELECT DISTINCT ON (s.n) s.*, t.ctid AS place, count(t.ctid) OVER (PARTITION BY s.n) AS matches
    FROM ${STAGE} s LEFT JOIN ${job.table.path} t ON ${keysSql(job, 's')} ORDER BY s.n`;
}

/** If a trigger or another writer has moved the row since the join, its key finds it. */
function updateSql(job: Job): string {
  const assignments = job.target.columns.map((column) => {
    const [name, value] = [quoteName(column.name), valueSql(job, column, 'almanac_row')];
    return `${name} = ${fillsItself(column) ? `coalesce(${value}, t.${name})` : value}`;
  });
  const update = `
    UPDATE ${job.table.path} t SET ${assignments.join()} WHERE ${keysSql(job, 'almanac_row')}`;
  return `
    WHEN almanac_row.matches > 1 THEN RAISE SQLSTATE '${AMBIGUOUS}';
    WHEN almanac_row.matches = 1 THEN
      ${update} AND t.ctid = almanac_row.place;
      IF NOT FOUND THEN ${update}; END IF;
      IF NOT FOUND THEN RAISE 'The database did not update the row with this key'; END IF;
      updated := updated + 1;`;
}
