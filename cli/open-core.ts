import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { transports } from '../adapters/destinations/transports.ts';
import { type Clock, systemClock } from '../core/clock/clock.ts';
import { type Core, createCore } from '../core/core.ts';
import { loadInstallation, openInstallation } from '../core/installation.ts';
import { deriveKeys } from '../core/keys.ts';
import type { Installation } from '../domain/installation.ts';
import { configOf, type Environment, secretKey } from './environment.ts';
import { createLogging } from './logging.ts';
import { openPorts } from './ports.ts';

export async function openCore(
  environment: Environment,
  logger: Logger,
  clock: Clock = systemClock,
): Promise<{ core: Core; close(): Promise<void> }> {
  const keys = deriveKeys(secretKey(environment));
  const { close, ...ports } = await openPorts(environment, clock);
  const config = configOf(environment);
  const core = createCore({ ...ports, transports, config, keys, logger, clock });
  return {
    core,
    async close() {
      await core.arrangements.close();
      await core.warehouses.close();
      await close();
    },
  };
}

/** Runs a one-off command on the stores, beside any server that is using them. */
export async function withStores<T>(
  environment: Environment,
  command: (core: Core) => Promise<T>,
): Promise<T> {
  const { core, close } = await openCore(environment, createLogging('cli', 'warn').logger);
  try {
    return await command(core);
  } finally {
    await core.tasks.stop(10_000);
    await close();
  }
}

export function hasStores({ onServices, dataDir }: Environment): boolean {
  return onServices || existsSync(join(dataDir, 'events.sqlite'));
}

/** Refuses a data folder without a log, which opening the stores would create. */
export function checkDataExists(environment: Environment): void {
  if (hasStores(environment)) return;
  throw new Error(
    `There is no Almanac data in ${environment.dataDir}. Set DATA_DIR, or add --demo for the demo's.`,
  );
}

/** Like `withStores`, for a command that needs an installation and must not make one. */
export function withInstallation<T>(
  environment: Environment,
  command: (core: Core, installation: Installation) => Promise<T>,
): Promise<T> {
  checkDataExists(environment);
  return withStores(environment, async (core) => {
    if (!(await loadInstallation(core)))
      throw new Error('The event log is empty: Almanac has not been started on it.');
    return command(core, await openInstallation(core));
  });
}
