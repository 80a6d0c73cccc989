import { setTimeout as sleep } from 'node:timers/promises';
import { EventStoreDBClient } from '@eventstore/db-client';
import { freePort, LOOPBACK } from './ports.ts';
import { afterOurExit, run } from './processes.ts';
import { uniqueName } from './service.ts';

const START_LIMIT_MS = 120_000;

/** A real, throwaway server in Docker. */
export async function startEventStoreContainer(image: string) {
  const name = `almanac_${uniqueName()}`;
  const port = await freePort();
  const url = `esdb://${LOOPBACK}:${port}?tls=false`;
  const docker = (...args: string[]) => run('docker', args);
  const callOff = afterOurExit('docker rm --force --volumes "$1"', name);

  // The product was renamed after 24.10, and its settings with it.
  const prefix =
    image.includes('kurrent') && !image.includes('eventstore') ? 'KURRENTDB' : 'EVENTSTORE';
  const settings = ['INSECURE=true', 'CLUSTER_SIZE=1', 'TELEMETRY_OPTOUT=true'];
  const env = settings.map((setting) => `--env=${prefix}_${setting}`);
  await docker('create', `--name=${name}`, `--publish=${LOOPBACK}:${port}:2113`, ...env, image);

  const service = {
    url,
    port,
    real: true,
    description: `${image} in Docker`,
    // Its process belongs to another account, so we cannot signal it ourselves.
    freeze: async () => void (await docker('pause', name)),
    thaw: async () => void (await docker('unpause', name)),
    halt: async () => void (await docker('stop', '--signal=KILL', name)),
    async resume() {
      await docker('start', name);
      const deadline = Date.now() + START_LIMIT_MS;
      while (!(await answersReads(url))) {
        if (Date.now() > deadline) {
          throw new Error(`${image} did not start.\n${await docker('logs', '--tail=40', name)}`);
        }
        await sleep(250);
      }
    },
    async stop() {
      await docker('rm', '--force', '--volumes', name);
      callOff();
    },
  };
  await service.resume();
  return service;
}

/** The port is open, and the server live, some time before it is leader and writes its first event. */
async function answersReads(url: string): Promise<boolean> {
  const client = EventStoreDBClient.connectionString(`${url}&maxDiscoverAttempts=1`);
  try {
    return (await client.readAll({ maxCount: 1, requiresLeader: true }).toArray()).length > 0;
  } catch {
    return false;
  } finally {
    await client.dispose().catch(() => {});
  }
}
