import { HASH_DIGITS, type RowHashes } from '../load/session.ts';
import type { LoadRow } from '../port.ts';
import type { Client } from './connection.ts';
import { type Job, keysSql, STAGE } from './row-by-row-sql.ts';
import { dropStage, stageRows } from './row-by-row.ts';

const RIGHTS = `
  SELECT string_agg(format('t.%I', attname), ',' ORDER BY attnum) AS readable,
    has_any_column_privilege($1::oid, 'UPDATE') AS "mayLockRows"
  FROM pg_attribute WHERE attrelid = $1::oid AND attnum > 0 AND NOT attisdropped
    AND has_column_privilege(attrelid, attnum, 'SELECT')`;

interface Rights {
  readable: string | null;
  mayLockRows: boolean;
}

export async function hashMatches(
  client: Client,
  job: Job,
  rows: readonly LoadRow[],
): Promise<RowHashes> {
  const { table, target } = job;
  const [rights] = (await client.query<Rights>(RIGHTS, [table.id])).rows;
  // An account that may delete rows but not update them can only lock the table as a whole.
  if (!rights?.mayLockRows && !job.isUpsert) {
    await client.query(`LOCK TABLE ${table.path} IN SHARE ROW EXCLUSIVE MODE`);
  }
  await stageRows(client, { ...job, target: { ...target, columns: target.keys } }, rows);

  const bytes = `sha256(convert_to(ROW(${rights?.readable ?? ''})::text, getdatabaseencoding()))`;
  const hash = `('x' || left(encode(${bytes}, 'hex'), ${HASH_DIGITS}))::bit(${HASH_DIGITS * 4})`;
  const text = `
    SELECT n, sum(hash::bigint) FROM (
      SELECT s.n, ${hash} AS hash FROM ${STAGE} s JOIN ${table.path} t ON ${keysSql(job, 's')}
      ${rights?.mayLockRows ? 'FOR NO KEY UPDATE OF t' : ''}
    ) matches GROUP BY n`;
  const found = await client.query<[number, string]>({ text, rowMode: 'array' });
  await dropStage(client);
  return new Map(found.rows.map(([row, sum]) => [row, BigInt(sum)]));
}
