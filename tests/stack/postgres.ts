import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { LOOPBACK } from './ports.ts';
import { type Account, run } from './processes.ts';
import { IS_ROOT, requireProgram } from './programs.ts';
import {
  type Service,
  type ServiceOptions,
  startService,
  uniqueName,
  withDatabase,
} from './service.ts';

export interface DatabaseServer extends Service {
  /** Signs in as the superuser. */
  url: string;
  /** Makes an empty database, or finds the named one, and gives its URL. */
  createDatabase(name?: string): Promise<string>;
}

/** PostgreSQL refuses to run as root. */
const NOBODY: Account = { uid: 65534, gid: 65534 };
const DUPLICATE_DATABASE = '42P04';

export async function startPostgres(options: ServiceOptions = {}): Promise<DatabaseServer> {
  const command = await realpath(await requireProgram('postgres'));
  const account = IS_ROOT ? NOBODY : {};
  const service = await startService(
    {
      name: 'PostgreSQL',
      account,
      async prepare({ port, folder }) {
        const data = join(folder, 'data');
        if (!existsSync(data)) {
          const args = ['-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
          await run(join(dirname(command), 'initdb'), [...args, data], { ...account, cwd: '/' });
        }
        const settings = [
          `listen_addresses=${LOOPBACK}`,
          `port=${port}`,
          'unix_socket_directories=',
          'max_connections=200',
          `fsync=${options.folder ? 'on' : 'off'}`,
        ];
        return {
          command,
          args: ['-D', data, ...settings.flatMap((setting) => ['-c', setting])],
          // SIGKILL would leave its backends running, and holding the shared memory.
          crashSignal: 'SIGQUIT',
          ready: () => execute(urlOf(port), 'SELECT 1').then(() => true),
        };
      },
    },
    options,
  );
  const url = urlOf(service.port);
  return Object.assign(service, {
    url,
    createDatabase: (name?: string) => createPostgresDatabase(url, name),
  });
}

export async function createPostgresDatabase(url: string, name = uniqueName()): Promise<string> {
  await execute(url, `CREATE DATABASE ${pg.escapeIdentifier(name)}`).catch((error) => {
    if (error.code !== DUPLICATE_DATABASE) throw error;
  });
  return withDatabase(url, name);
}

function urlOf(port: number): string {
  return `postgres://postgres@${LOOPBACK}:${port}/postgres`;
}

async function execute(url: string, sql: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}
