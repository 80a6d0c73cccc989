import { afterAll, beforeAll, expect, it } from 'vitest';
import { grantGroup, newFolder, newGroup } from '../access/helpers.ts';
import { type Client, grant, newUser, withQuery } from '../harness/client.ts';
import { csvRows, newReport } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';

const REGION = 'user.attributes.region';

let server: Server;
let admin: Client;
let made: Record<'wendy' | 'group' | 'top' | 'monthly' | 'report', any>;
/** After the grants, and before anything was renamed or changed. */
let then: string;

const accessAt = async (at: string | undefined, filter: object) =>
  (await admin.list('/audit/access', { ...(at && { at }), filter })).access;

beforeAll(async () => {
  server = await startServer();
  admin = await server.admin();
  const wendy = await newUser(admin, { username: 'wendy', attributes: { region: ['West'] } });
  const group = await newGroup(admin, [wendy], {
    name: 'Finance',
    attributes: { region: ['East'] },
  });
  const top = await newFolder(admin, undefined, 'Books');
  const monthly = await newFolder(admin, top, 'Monthly');
  const report = await newReport(admin, "SELECT 1 WHERE 'West' IN (:region)", {
    name: 'Sales',
    folderId: monthly.id,
    parameters: [{ name: 'region', type: 'text', from: REGION }],
  });
  await grantGroup(admin, group, 'folder', monthly.id, 'execute', { reason: 'Month end' });
  await grant(admin, wendy, 'instant_report', report.id, 'read');
  made = { wendy, group, top, monthly, report };
  then = server.clock.in(0);
  server.clock.advance(10);

  const renamed = { name: 'Accounts', attributes: { region: ['North'] } };
  await admin.ok('PUT', `/admin/groups/${group.id}`, renamed);
  await admin.ok('PUT', `/folders/${monthly.id}`, { name: 'Closing' });
  await admin.ok('POST', `/admin/groups/${group.id}/members`, { remove: [wendy.user.id] });
});
afterAll(() => server?.stop());

it('explains an access by its paths and its own rows, under the names of the time', async () => {
  expect(await accessAt(then, { via: 'grant' })).toMatchObject([
    {
      username: 'wendy',
      accessLevel: 'execute',
      runOnly: true,
      couldEdit: false,
      groupName: 'Finance',
      folderName: 'Monthly',
      reason: 'Month end',
      paths: [
        { groupId: made.group.id, folderId: made.monthly.id, accessLevel: 'execute' },
        { groupName: null, folderName: null, accessLevel: 'read' },
      ],
      ownRows: [{ from: REGION, values: ['East', 'West'] }],
    },
  ]);
  expect(await accessAt(undefined, { via: 'grant' })).toMatchObject([
    { accessLevel: 'read', groupName: null, folderName: null, ownRows: [{ values: ['West'] }] },
  ]);
  expect(
    (await admin.list('/audit/users', { at: then, filter: { groupId: made.group.id } })).users,
  ).toMatchObject([
    {
      groups: [{ id: made.group.id, name: 'Finance' }],
      attributes: { region: ['West'] },
      allAttributes: { region: ['East', 'West'] },
    },
  ]);
});

it('finds access by its group and its folder', async () => {
  const found = async (filter) => (await accessAt(then, filter)).map(({ username }) => username);
  expect(await found({ groupId: made.group.id })).toEqual(['wendy']);
  expect(await found({ folderId: made.top.id })).toEqual(['wendy', 'admin']);
  expect(await found({ q: 'finance monthly' })).toEqual(['wendy']);
  expect(await found({ q: 'closing' })).toEqual([]);
});

it("lists what reached a person through a group, with each step's cause", async () => {
  const query = { filter: { userId: made.wendy.user.id }, sort: ['at', 'ASC'] };
  expect((await admin.list('/audit/access-changes', query)).changes).toMatchObject([
    {
      change: 'gained',
      groupName: 'Finance',
      runOnlyAfter: true,
      event: { type: 'AccessGranted' },
    },
    {
      change: 'changed',
      ownRowsBefore: [{ values: ['East', 'West'] }],
      ownRowsAfter: [{ values: ['North', 'West'] }],
      event: { type: 'GroupUpdated' },
    },
    {
      change: 'changed',
      before: 'execute',
      after: 'read',
      pathsBefore: [{ groupName: 'Accounts', folderName: 'Closing' }, { groupName: null }],
      event: { summary: 'admin removed wendy from the group Accounts' },
    },
  ]);
});

it('exports the paths after the columns that were there before', async () => {
  const path = withQuery('/audit/access', { at: then, filter: { via: 'grant' }, format: 'csv' });
  const [titles, row] = csvRows((await admin.get(path)).bytes);
  expect(titles.slice(13).map((title, index) => [title, row[13 + index]])).toEqual([
    ['asOf', then],
    ['runOnly', 'true'],
    ['couldEdit', 'false'],
    ['groupName', 'Finance'],
    ['folderName', 'Monthly'],
    [
      'paths',
      'execute (run only) through the group Finance, on the folder Monthly\nread by a grant of their own',
    ],
    ['ownRows', JSON.stringify([{ from: REGION, values: ['East', 'West'] }])],
  ]);
});

it('gives groups and folders a history', async () => {
  const { subjects } = await admin.list('/audit/subjects', {
    filter: { type: ['group', 'folder'] },
  });
  expect(subjects.map(({ name }) => name)).toEqual(['Accounts', 'Books', 'Closing']);
  const typesOf = async (filter) =>
    (await admin.list('/audit/events', { filter, sort: ['at', 'ASC'] })).events
      .map(({ type }) => type)
      .join();
  expect(await typesOf({ groupId: made.group.id })).toBe(
    'GroupCreated,GroupJoined,AccessGranted,GroupUpdated,GroupLeft',
  );
  expect(await typesOf({ resourceType: 'folder', resourceId: made.monthly.id })).toBe(
    'FolderCreated,AccessGranted,FolderRenamed',
  );
});
