import { canWriteWarning, SUPERUSER_WARNING } from '../account-warnings.ts';
import type { Client } from './connection.ts';

const IS_POWERFUL = `
  SELECT FROM pg_roles WHERE pg_has_role(oid, 'MEMBER') AND (rolsuper OR rolname IN (
    'pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program',
    'pg_signal_backend'))`;

const WRITABLE = `
  SELECT c.oid::regclass::text AS name FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE nspname !~ '^(pg_|information_schema$)' AND CASE
    WHEN relkind = 'S' THEN has_sequence_privilege(c.oid, 'USAGE, UPDATE')
    WHEN relkind IN ('r', 'p', 'f', 'v') THEN has_table_privilege(c.oid, 'DELETE, TRUNCATE')
      OR has_any_column_privilege(c.oid, 'INSERT, UPDATE') END
  UNION ALL
  SELECT 'the schema ' || nspname FROM pg_namespace
  WHERE nspname !~ '^(pg_|information_schema$)' AND has_schema_privilege(oid, 'CREATE')`;

export async function inspectAccount(client: Client): Promise<string[]> {
  const { rowCount: powers } = await client.query(IS_POWERFUL);
  const { rows } = await client.query<{ name: string }>(WRITABLE);
  return [
    ...(powers ? [SUPERUSER_WARNING] : []),
    ...(rows.length ? [canWriteWarning(rows.map(({ name }) => name))] : []),
  ];
}
