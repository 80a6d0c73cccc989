import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LOOPBACK } from './ports.ts';
import type { Service } from './service.ts';

const STARTERS = {
  postgres: async () => (await import('./postgres.ts')).startPostgres(),
  mariadb: async () => (await import('./mariadb.ts')).startMariaDb(),
  mysql: async () => (await import('./mysql.ts')).startMySql(),
  mongodb: async () => (await import('./mongo.ts')).startMongo(),
  kafka: async () => (await import('./kafka.ts')).startKafka(),
};

export type SharedName = keyof typeof STARTERS;

/**
 * Vitest's global setup. Test files run in processes of their own, so they ask this one for a
 * server: it starts on the first request and stops when the run ends.
 */
export default async function setUp(): Promise<() => Promise<void>> {
  const started = new Map<SharedName, Promise<Service>>();
  const directory = createServer((request, response) => {
    const name = request.url?.slice(1) as SharedName;
    if (!Object.hasOwn(STARTERS, name)) return void response.writeHead(404).end();
    const service = started.get(name) ?? STARTERS[name]();
    started.set(name, service);
    service.then(
      (details) => response.end(JSON.stringify(details)),
      (error: Error) => response.writeHead(500).end(error.message),
    );
  });
  await once(directory.listen(0, LOOPBACK), 'listening');
  process.env.ALMANAC_SHARED_SERVERS = `http://${LOOPBACK}:${(directory.address() as AddressInfo).port}`;

  return async () => {
    delete process.env.ALMANAC_SHARED_SERVERS;
    directory.close();
    await Promise.allSettled([...started.values()].map(async (service) => (await service).stop()));
  };
}
