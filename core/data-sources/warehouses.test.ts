import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { embeddedCore } from '../../tests/harness/embedded-core.ts';

it('opens a warehouse afresh after a failure to open it', async () => {
  const { warehouses, dataDir } = await embeddedCore();
  const obstacle = join(dataDir, 'warehouse.sqlite');
  mkdirSync(obstacle);
  await expect(warehouses.open('default')).rejects.toThrow('unreachable');
  rmdirSync(obstacle);
  expect(await (await warehouses.open('default')).tables()).toEqual([]);
});
