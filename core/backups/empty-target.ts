import { existsSync } from 'node:fs';
import { START } from '../../adapters/event-log/port.ts';
import { openWarehouse } from '../../warehouse/open.ts';
import type { Ports } from '../basics.ts';
import { INSTALLATION_MARK, META, RESTORING } from '../installation.ts';
import { VAULT } from '../vault/records.ts';

async function hasAny(items: AsyncIterable<unknown>): Promise<boolean> {
  for await (const item of items) return item !== undefined;
  return false;
}

function notEmpty(stores: string[]): Error {
  const names = new Intl.ListFormat('en').format(stores);
  return new Error(
    `A restore needs empty stores, but the ${names} ${stores.length > 1 ? 'are' : 'is'} not empty. Nothing was changed.`,
  );
}

export function restoreUnderWay(): Error {
  return new Error(
    'These stores are not empty: they hold an unfinished restore. If it has stopped, empty them and restore again.',
  );
}

export async function checkStoresEmpty({ log, state, files, reads }: Ports): Promise<void> {
  if (await state.get(META, RESTORING)) throw restoreUnderWay();
  const inUse = {
    'event log': (await log.end()) !== START,
    'state store':
      (await state.get(META, INSTALLATION_MARK)) !== null || (await hasAny(state.entries(VAULT))),
    'file store': await hasAny(files.list('')),
    'read store': (await reads.head()) !== null,
  };
  const used = Object.entries(inUse).flatMap(([store, isUsed]) => (isUsed ? [store] : []));
  if (used.length > 0) throw notEmpty(used);
}

export async function checkWarehouseEmpty(sqliteFile: string): Promise<void> {
  if (!existsSync(sqliteFile)) return;
  const warehouse = await openWarehouse({ sqliteFile });
  const tables = await warehouse.tables().finally(() => warehouse.close());
  if (tables.length > 0) throw notEmpty([`warehouse ${sqliteFile}`]);
}
