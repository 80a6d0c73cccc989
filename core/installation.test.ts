import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { embeddedCore } from '../tests/harness/embedded-core.ts';
import { temporaryFolder } from '../tests/harness/server.ts';
import { META, INSTALLATION_MARK, openInstallation } from './installation.ts';
import { causedBy } from './journal/cause.ts';

it('opens again with its own key, and with no other', async () => {
  const core = await embeddedCore();
  const { id } = await openInstallation(core);
  expect((await openInstallation(await embeddedCore(core.dataDir))).id).toBe(id);
  await expect(openInstallation(await embeddedCore(core.dataDir, 'k'.repeat(32)))).rejects.toThrow(
    'SECRET_KEY is not the key',
  );
});

it("refuses another installation's store, and stores whose log is gone", async () => {
  const core = await embeddedCore();
  await openInstallation(core);
  await core.state.set(META, INSTALLATION_MARK, 'another');
  await expect(openInstallation(core)).rejects.toThrow(
    'The state store belongs to installation another',
  );

  const withoutLog = temporaryFolder();
  cpSync(join(core.dataDir, 'files'), join(withoutLog, 'files'), { recursive: true });
  await expect(openInstallation(await embeddedCore(withoutLog))).rejects.toThrow(
    /file store belongs to .* the event log is empty/,
  );
});

it('refuses a log of a newer format', async () => {
  const core = await embeddedCore();
  await core.journal.record(
    'installation',
    [{ type: 'InstallationCreated', data: { installationId: 'i', format: 2 } }],
    causedBy(),
  );
  await expect(openInstallation(core)).rejects.toThrow('from a newer version of Almanac');
});
