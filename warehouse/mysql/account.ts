import { canWriteWarning, SUPERUSER_WARNING } from '../account-warnings.ts';
import { run, type Connection } from './connection.ts';

const WRITES = /\b(ALL PRIVILEGES|INSERT|UPDATE|DELETE|DROP|ALTER|CREATE(?! TEMPORARY))\b/;
const POWERS = /\b(ALL PRIVILEGES|SUPER|FILE|CONNECTION[ _]ADMIN)\b/;
const NO_ZONES_WARNING =
  "The server's time zone tables are not loaded, so SQL that compares or groups TIMESTAMP " +
  "columns uses today's offset for every date. Load them with mysql_tzinfo_to_sql.";
const LACKS_ZONES = `
  SELECT 1 FROM information_schema.columns WHERE table_schema = database()
    AND data_type = 'timestamp' AND convert_tz('2020-01-01', '+00:00', 'Europe/Oslo') IS NULL LIMIT 1`;

export async function inspectAccount(connection: Connection): Promise<string[]> {
  const lines = await run<string[][]>(connection, { sql: 'SHOW GRANTS', rowsAsArray: true });
  const grants = lines.map(([line = '']) => {
    const [, privileges = '', place = ''] = /^GRANT (.+?) ON (.+?) TO /.exec(line) ?? [];
    return { privileges, place: place.replaceAll('`', '') };
  });
  const isPowerful = grants.some(
    ({ privileges, place }) => place === '*.*' && POWERS.test(privileges),
  );
  const writable = grants.filter(({ privileges }) => WRITES.test(privileges));
  const lacksZones = (await run<unknown[]>(connection, LACKS_ZONES)).length > 0;
  return [
    ...(isPowerful ? [SUPERUSER_WARNING] : []),
    ...(writable.length ? [canWriteWarning(writable.map(({ place }) => place))] : []),
    ...(lacksZones ? [NO_ZONES_WARNING] : []),
  ];
}
