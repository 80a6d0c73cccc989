import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isListening, LOOPBACK } from './ports.ts';
import type { DatabaseServer } from './postgres.ts';
import { requireProgram } from './programs.ts';
import { type ServiceOptions, startService, uniqueName, withDatabase } from './service.ts';

/** One mongod, without a replica set. `args` are passed on to it. */
export async function startMongo(
  options: ServiceOptions & { args?: string[] } = {},
): Promise<DatabaseServer> {
  const command = await requireProgram('mongodb');
  const service = await startService(
    {
      name: 'MongoDB',
      async prepare({ port, folder }) {
        const data = join(folder, 'data');
        await mkdir(data, { recursive: true });
        return {
          command,
          args: [
            `--dbpath=${data}`,
            `--bind_ip=${LOOPBACK}`,
            `--port=${port}`,
            '--nounixsocket',
            '--quiet',
            '--wiredTigerCacheSizeGB=0.5',
            '--setParameter=diagnosticDataCollectionEnabled=false',
            ...(options.args ?? []),
          ],
          ready: () => isListening(port),
        };
      },
    },
    options,
  );
  const url = `mongodb://${LOOPBACK}:${service.port}/almanac`;
  return Object.assign(service, {
    url,
    createDatabase: (name?: string) => createMongoDatabase(url, name),
  });
}

/** MongoDB makes a database on its first write, so a name is all that it takes. */
export async function createMongoDatabase(url: string, name = uniqueName()): Promise<string> {
  return withDatabase(url, name);
}
