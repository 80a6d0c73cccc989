import { expect, it } from 'vitest';
import { newFolder, newGroup } from '../access/helpers.ts';
import { grant, newUser } from '../harness/client.ts';
import { newReport, runToEnd } from '../harness/reports.ts';
import { startServer } from '../harness/server.ts';
import { fieldOf, openReview } from './helpers.ts';

it('counts a use for all that it drew on, also after a move or a deletion', async () => {
  const admin = await (await startServer()).admin();
  const ann = await newUser(admin, { username: 'ann' });
  const names = ['Moved', 'Deleted', 'Idle'];
  const folders = await Promise.all(names.map((name) => newFolder(admin, undefined, name)));
  for (const { id } of folders) await grant(admin, ann, 'folder', id, 'write');
  await grant(admin, ann, 'data_source', 'default', 'read');
  await newGroup(admin, [ann], { name: 'East', attributes: { region: ['East'] } });
  await newGroup(admin, [ann], { name: 'Unit', attributes: { unit: ['7'] } });

  const parameters = [{ name: 'region', type: 'text', from: 'user.attributes.region' }];
  const ownRows = { folderId: folders[0].id, parameters };
  const moved = await newReport(admin, "SELECT 1 WHERE 'East' IN (:region)", ownRows);
  const deleted = await newReport(admin, 'SELECT 1', { folderId: folders[1].id });
  const first = (await runToEnd(ann, moved.id)).startTime;
  const second = (await runToEnd(ann, deleted.id)).startTime;
  await admin.ok('PUT', `/reports/instant/${moved.id}`, { folderId: null });
  await admin.ok('DELETE', `/reports/instant/${deleted.id}`);

  expect(fieldOf((await openReview(admin, admin)).items, 'lastUsedAt')).toEqual({
    'ann: Moved': first,
    'ann: Deleted': second,
    'ann: Idle': null,
    'ann: Embedded warehouse': second,
    'ann: East': first,
    'ann: Unit': null,
  });
});
