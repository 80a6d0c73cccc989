import { createReadStream, existsSync, statSync } from 'node:fs';
import { CHECKPOINT as BUS } from '../../adapters/bus/log.ts';
import { lockFolder } from '../../adapters/sqlite/folder-lock.ts';
import { checkStoresEmpty, checkWarehouseEmpty } from '../../core/backups/empty-target.ts';
import { ENTRY } from '../../core/backups/format.ts';
import { inspectArchive, type Inspection, isKeyOf } from '../../core/backups/inspect.ts';
import { restore } from '../../core/backups/restore.ts';
import { systemClock } from '../../core/clock/clock.ts';
import { deriveKeys } from '../../core/keys.ts';
import { ALL_PROJECTIONS } from '../../projections/all.ts';
import { counted } from '../../projections/audit/sentences/entry.ts';
import { rebuild } from '../../projections/engine/rebuild.ts';
import { RELAY } from '../../projections/relay.ts';
import {
  configOf,
  type Environment,
  readEnvironment,
  secretKey,
  secretKeyFile,
} from '../environment.ts';
import { hasStores, withStores } from '../open-core.ts';
import { openPorts } from '../ports.ts';

/** Opening embedded stores would create them, so those that do not exist are left unopened. */
async function checkTargetEmpty(environment: Environment): Promise<void> {
  if (hasStores(environment)) {
    const ports = await openPorts(environment, systemClock);
    await checkStoresEmpty(ports).finally(ports.close);
  }
  const { warehouse } = configOf(environment);
  if ('sqliteFile' in warehouse) await checkWarehouseEmpty(warehouse.sqliteFile);
}

/** Looks without making a key, which would be the wrong one on the next try. */
function hasArchivesKey(
  environment: Environment,
  inspection: Inspection,
  newKey: boolean,
): boolean {
  const keyFile = secretKeyFile(environment);
  const isSet = environment.settings.SECRET_KEY !== undefined;
  const hasKey = isSet || existsSync(keyFile);
  if (hasKey && isKeyOf(deriveKeys(secretKey(environment)), inspection)) return true;
  if (newKey) return false;
  const problem = hasKey
    ? `${isSet ? 'SECRET_KEY' : `The SECRET_KEY in ${keyFile}`} is not the key that this backup was made with`
    : `A restore needs the key that this backup was made with. Set SECRET_KEY, or copy the old secret-key file to ${keyFile}`;
  throw new Error(`${problem}. If that key is lost, restore with --new-key. Nothing was changed.`);
}

async function fill(environment: Environment, file: string, inspection: Inspection): Promise<void> {
  const { onServices, dataDir } = environment;
  const { installationId } = inspection.manifest;
  const unlock = onServices ? null : lockFolder(dataDir);
  await withStores(environment, (core) =>
    restore(core, {
      archive: createReadStream(file),
      inspection,
      logKeepsCallOrder: !onServices,
      async catchUp(end) {
        await core.state.advanceCheckpoint(onServices ? RELAY : BUS, end);
        await rebuild(core, { projections: ALL_PROJECTIONS, installationId });
      },
    }),
  ).finally(unlock);
}

function keyNotices(environment: Environment, { secrets }: Inspection): string[] {
  return [
    'The installation has a new key, so the history before this restore cannot be verified.',
    ...(secrets > 0
      ? ['Enter the URL of each data source again: their secrets were dropped.']
      : []),
    ...(environment.settings.SECRET_KEY
      ? []
      : [`Keep a copy of ${secretKeyFile(environment)} elsewhere.`]),
  ];
}

export async function restoreCommand(
  file: string,
  { demo = false, newKey = false }: { demo?: boolean; newKey?: boolean },
): Promise<void> {
  const environment = readEnvironment(demo);
  // It is read twice, which a pipe cannot be.
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Error(`There is no file ${file}`);
  await checkTargetEmpty(environment);
  const inspection = await inspectArchive(createReadStream(file));
  const sameKey = hasArchivesKey(environment, inspection, newKey);
  await fill(environment, file, inspection);

  const { events, files, manifest, includesWarehouse } = inspection;
  const lines = [
    `Restored ${counted(events, 'event')} and ${counted(files, 'file')} from the backup of ${manifest.takenAt}`,
    'Mail that was unfinished or due before now will be marked as missed, not sent.',
  ];
  if (!sameKey) lines.push(...keyNotices(environment, inspection));
  else if (newKey) lines.push("The key is the backup's own, so --new-key dropped nothing.");
  if (includesWarehouse && environment.settings.WAREHOUSE_URL) {
    lines.push(
      `WAREHOUSE_URL is set, so the embedded warehouse was not restored. To get it: tar -xzf ${file} ${ENTRY.warehouse}`,
    );
  }
  console.log(lines.join('\n'));
}
