import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { entriesOf, newPath } from '../harness/archives.ts';
import { newAutoMail } from '../harness/mail.ts';
import { almanac } from '../harness/process.ts';
import { startServer } from '../harness/server.ts';

test("a backup leaves out a rehearsal's files", async ({ onTestFinished }) => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const admin = await server.admin();
  await admin.ok('POST', `/reports/auto-mail/${(await newAutoMail(admin)).id}/rehearse`);
  expect(readdirSync(join(server.dataDir, 'files/results/rehearsals'))).not.toEqual([]);

  const archive = newPath();
  await almanac(['backup', archive], server.env);
  const names = [...(await entriesOf(archive)).keys()];
  expect(names.filter((name) => name.startsWith('files/'))).toEqual([]);
});
