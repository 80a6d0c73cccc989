import { beforeAll, describe, expect, it } from 'vitest';
import { causedBy } from '../../core/journal/cause.ts';
import { type Client, grant, newUser, withQuery } from '../harness/client.ts';
import { embeddedCore } from '../harness/embedded-core.ts';
import { newAutoMail } from '../harness/mail.ts';
import { MARCH, newReport, runToEnd } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
import { until } from '../harness/wait.ts';
import { grantGroup, newFolder, newGroup, refusal, summaries } from './helpers.ts';

let server: Server;
let admin: Client;

beforeAll(async () => {
  server = await startServer();
  admin = await server.admin();
});

async function namesIn(client: Client, path: string, filter = {}) {
  const answer = await client.list(path, { filter });
  return (answer.reports ?? answer.uploads ?? answer.folders).map(({ name }) => name).sort();
}

const item = ({ id }, resourceType = 'instant_report') => ({ resourceType, resourceId: id });

function newUpload(name: string, fields = {}) {
  const table = { tableName: name.toLowerCase(), columnMapping: { A: 'a' }, createTable: true };
  return admin.ok('POST', '/uploads', { name, ...table, ...fields });
}

describe('groups', () => {
  it('records who joins and leaves, and refuses a stale or impossible change whole', async () => {
    const [ann, bob] = [await newUser(admin), await newUser(admin)];
    const group = await newGroup(admin, [ann, ann], { name: 'Sales' });
    const path = `/admin/groups/${group.id}`;
    expect(group).toMatchObject({ memberIds: [ann.user.id], attributes: {}, version: 1 });

    const change = { name: 'Sales EU', memberIds: [bob.user.id], version: 1 };
    expect(await admin.ok('PUT', path, change)).toMatchObject({ ...change, version: 2 });
    expect((await admin.put(path, change)).body.code).toBe('stale_version');
    expect(refusal(await admin.put(path, { name: 'X', memberIds: ['USR9999'] }))).toEqual([
      400,
      'There is no such user: USR9999',
    ]);
    expect((await admin.post('/admin/groups', { name: ' sales eu ' })).status).toBe(409);
    expect((await admin.post('/admin/groups', { name: 'Sales\u200b EU' })).status).toBe(400);
    const crowd = Array.from({ length: 1001 }, (_, n) => `USR${n}`);
    expect((await admin.post(`${path}/members`, { add: crowd })).body.message).toContain('1000');

    const { users } = await admin.list('/admin/users', { filter: { groupId: group.id } });
    expect(users).toMatchObject([{ id: bob.user.id, groups: [{ name: 'Sales EU' }] }]);
    const named = [ann.user.username.toUpperCase(), bob.user.email, 'adm'];
    const pasted = await admin.list('/admin/users', { filter: { named } });
    expect(pasted.users.map(({ id }) => id)).toEqual([ann.user.id, bob.user.id]);
    expect(await summaries(admin, { q: 'group Sales' })).toEqual([
      'admin created the group Sales',
      `admin added ${ann.user.username} to the group Sales`,
      `admin removed ${ann.user.username} from the group Sales EU`,
      'admin changed the name of the group Sales EU',
      `admin added ${bob.user.username} to the group Sales EU`,
    ]);
  });

  it('loses a deleted member, and takes its grants with it when it is deleted', async () => {
    const [ann, bob] = [await newUser(admin), await newUser(admin)];
    const group = await newGroup(admin, [ann, bob]);
    const report = await newReport(admin, 'SELECT 1');
    await grantGroup(admin, group, 'instant_report', report.id, 'read');
    await admin.ok('DELETE', `/admin/users/${bob.user.id}`);
    expect((await admin.ok('GET', `/admin/groups/${group.id}`)).memberIds).toEqual([ann.user.id]);
    expect((await ann.get(`/reports/instant/${report.id}`)).status).toBe(200);

    await admin.ok('DELETE', `/admin/groups/${group.id}`);
    expect((await ann.get(`/reports/instant/${report.id}`)).status).toBe(404);
    expect((await admin.list('/admin/access', { filter: { groupId: group.id } })).total).toBe(0);
  });

  it('keeps attributes as they were given, and names what is wrong with others', async () => {
    const given = { region: [' West ', "O'Neil, Inc", 'West'], constructor: [7], none: [] };
    const kept = { region: ['West', "O'Neil, Inc"], constructor: ['7'] };
    const { user } = await newUser(admin, { attributes: given });
    expect(user.attributes).toEqual(kept);
    expect((await newGroup(admin, [], { attributes: given })).attributes).toEqual(kept);
    expect((await admin.ok('GET', '/admin/attributes')).names).toEqual(['constructor', 'region']);

    const path = `/admin/users/${user.id}`;
    expect((await admin.ok('PUT', path, { firstName: 'Ann' })).attributes).toEqual(kept);
    for (const [attributes, words] of [
      [{ 'cost centre': ['1'] }, 'letters, digits and _'],
      [{ region: ['a'], Region: ['b'] }, 'differ only in letter case'],
      [{ region: [' '] }, 'cannot be blank'],
      [{ region: 'West' }, 'attributes.region'],
      [{ id: [2 ** 53] }, 'attributes.id'],
    ] as const) {
      expect(refusal(await admin.put(path, { attributes }))).toEqual([
        400,
        expect.stringContaining(words),
      ]);
    }
    const registering = { ...user, username: 'new', email: 'new@example.com', attributes: kept };
    const registered = await server.anonymous.ok('POST', '/auth/register', registering);
    expect(registered.user.attributes).toEqual({});
  });
});

describe('folders', () => {
  it('lets one grant cover all that is below a folder, and nothing beside it', async () => {
    const ann = await newUser(admin);
    const company = await newFolder(admin, undefined, 'Company');
    const finance = await newFolder(admin, company, 'Finance');
    const monthly = await newFolder(admin, finance, 'Monthly');
    const people = await newFolder(admin, company, 'People');
    const ledger = await newReport(admin, 'SELECT 1', { name: 'Ledger', folderId: monthly.id });
    await newReport(admin, 'SELECT 1', { name: 'Payroll', folderId: people.id });
    await newAutoMail(admin, { name: 'Close', folderId: finance.id });
    await newUpload('Budget', { restricted: true, folderId: monthly.id });
    expect([monthly.path, ledger.folderId]).toEqual(['Company / Finance / Monthly', monthly.id]);
    expect(await namesIn(ann, '/folders')).toEqual([]);

    await grantGroup(admin, await newGroup(admin, [ann]), 'folder', finance.id, 'execute');
    const lists = ['/reports/instant', '/reports/auto-mail', '/uploads', '/folders'];
    expect(await Promise.all(lists.map((path) => namesIn(ann, path)))).toEqual([
      ['Ledger'],
      ['Close'],
      ['Budget'],
      ['Company', 'Finance', 'Monthly'],
    ]);
    expect(await namesIn(ann, '/folders', { parentId: company.id })).toEqual(['Finance']);
    expect((await ann.get(`/folders/${people.id}`)).status).toBe(404);
    expect(await namesIn(ann, '/reports/instant', { folderId: people.id })).toEqual([]);
    expect(await namesIn(admin, '/reports/instant', { folderId: people.id })).toEqual(['Payroll']);
    expect(await namesIn(admin, '/reports/instant', { folderId: null })).not.toContain('Payroll');
    expect((await ann.ok('GET', '/dashboard')).stats.instantReports.total).toBe(1);
    expect((await runToEnd(ann, ledger.id)).status).toBe('completed');
    expect((await ann.put(`/reports/instant/${ledger.id}`, { query: 'SELECT 2' })).status).toBe(
      403,
    );

    await admin.ok('PUT', `/folders/${monthly.id}`, { parentId: people.id });
    expect(await namesIn(ann, '/reports/instant')).toEqual([]);
    expect((await ann.list('/reports/executions')).total).toBe(0);
    expect(await summaries(admin, { resourceId: monthly.id })).toContain(
      'admin moved the folder "Monthly" from the folder "Company / Finance" to the folder "Company / People"',
    );
  });

  it('leads to an open upload, until it is restricted', async () => {
    const [ann, folder] = [await newUser(admin), await newFolder(admin)];
    const { id } = await newUpload('Rates', { folderId: folder.id });
    expect(await namesIn(ann, '/folders')).toEqual([folder.name]);
    expect(await namesIn(ann, '/uploads', { folderId: folder.id })).toEqual(['Rates']);
    await admin.ok('PUT', `/uploads/${id}`, { restricted: true });
    expect(await namesIn(ann, '/folders')).toEqual([]);
  });

  it('moves several items together or not at all, and only for an admin', async () => {
    const [ann, folder] = [await newUser(admin), await newFolder(admin)];
    const [one, two] = [await newReport(admin, 'SELECT 1'), await newAutoMail(admin)];
    const move = (...items) => admin.post('/folders/move', { folderId: folder.id, items });
    const path = `/reports/instant/${one.id}`;
    expect((await move(item(one), item(two))).status).toBe(400);
    expect((await admin.ok('GET', path)).folderId).toBeNull();
    expect((await move(item(one), item(two, 'auto_mail'))).body).toEqual({ moved: 2 });
    expect((await move(item(one))).body).toEqual({ moved: 0 });

    await grant(admin, ann, 'instant_report', one.id, 'write');
    const asRead = await ann.ok('GET', path);
    expect((await ann.ok('PUT', path, { ...asRead, name: 'Kept' })).folderId).toBe(folder.id);
    expect((await ann.put(path, { name: 'Lost', folderId: null })).status).toBe(403);
    expect((await admin.put(path, { name: 'Lost', folderId: 'none' })).status).toBe(400);
    expect(await admin.ok('GET', path)).toMatchObject({ name: 'Kept', folderId: folder.id });
  });

  it('refuses a record that was read before a move, which would move the item back', async () => {
    const [shared, secret] = [await newFolder(admin), await newFolder(admin)];
    const inShared = { folderId: shared.id };
    for (const [type, path, record] of [
      ['instant_report', '/reports/instant', await newReport(admin, 'SELECT 1', inShared)],
      ['master_upload', '/uploads', await newUpload('Stale', inShared)],
    ]) {
      const put = (body) => admin.put(`${path}/${record.id}`, body);
      await admin.ok('POST', '/folders/move', { folderId: secret.id, items: [item(record, type)] });
      expect((await put(record)).body.code).toBe('stale_version');
      const moved = await admin.ok('GET', `${path}/${record.id}`);
      expect((await put({ ...moved, ...inShared })).body).toMatchObject({
        ...inShared,
        version: 3,
      });
      expect((await put(moved)).body.code).toBe('stale_version');
      expect((await put({ name: 'Both', folderId: null })).body.version).toBe(4);
    }
  });

  it('stays a tree of distinct names, ten deep at most', async () => {
    const chain = [await newFolder(admin)];
    while (chain.length < 10) chain.push(await newFolder(admin, chain.at(-1), 'Level'));
    const other = await newFolder(admin);
    const moveTo = async (folder, parent) =>
      (await admin.put(`/folders/${folder.id}`, { parentId: parent.id })).body.message;
    expect(await moveTo(chain[0], chain[3])).toContain('into itself');
    expect(await moveTo(chain[0], other)).toContain('at most 10 deep');
    expect(await moveTo(chain[9], chain[0])).toContain('already a folder called Level');
    expect((await admin.post('/folders', { name: 'X', parentId: chain[9].id })).status).toBe(400);
  });

  it('is deleted only when empty, and its grants go with it', async () => {
    const [ann, folder] = [await newUser(admin), await newFolder(admin)];
    const report = await newReport(admin, 'SELECT 1', { folderId: folder.id });
    const { id } = await grant(admin, ann, 'folder', folder.id, 'read');
    expect((await admin.delete(`/folders/${folder.id}`)).body.code).toBe('not_empty');
    await runToEnd(admin, report.id);
    await admin.ok('DELETE', `/reports/instant/${report.id}`);
    expect((await ann.list('/reports/executions')).total).toBe(0);
    await admin.ok('DELETE', `/folders/${folder.id}`);
    expect((await admin.get(`/admin/access/${id}`)).status).toBe(404);
  });

  it('creates and files a report once when the request is repeated', async () => {
    const [first, second] = [await newFolder(admin), await newFolder(admin)];
    const body = { name: 'Once', query: 'SELECT 1', folderId: first.id };
    const create = () => admin.post('/reports/instant', body, { 'idempotency-key': 'once' });
    const { id } = (await create()).body;
    await admin.ok('PUT', `/reports/instant/${id}`, { folderId: second.id });
    expect((await create()).body).toMatchObject({ id, folderId: second.id });
  });
});

describe('grants', () => {
  it('lets a run-only holder run, and neither edit, preview nor delete', async () => {
    const [ann, report] = [await newUser(admin), await newReport(admin, 'SELECT 1')];
    const path = `/reports/instant/${report.id}`;
    const given = await grant(admin, ann, 'instant_report', report.id, 'execute', {
      runOnly: true,
    });
    expect(given).toMatchObject({ runOnly: true, groupId: null });
    const filter = { userId: ann.user.id, runOnly: true };
    expect((await admin.list('/admin/access', { filter })).total).toBe(1);
    expect((await ann.ok('GET', path)).can).toEqual({ write: false, execute: true });
    const answers = await Promise.all([
      ann.post(`${path}/execute`, MARCH),
      ann.put(path, { query: 'SELECT 2' }),
      ann.post('/reports/preview', { reportId: report.id, query: 'SELECT 2' }),
      ann.delete(path),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([202, 403, 403, 403]);

    await grant(admin, ann, 'instant_report', report.id, 'execute');
    expect((await ann.ok('GET', path)).can).toEqual({ write: true, execute: true });
    expect(
      (await summaries(admin, { userId: ann.user.id, type: 'AccessGranted' })).at(-1),
    ).toContain('in place of run-only execute access');
  });

  it.each([
    [{ userId: 'USR0001', groupId: 'g' }, 'A grant is for a user or for a group, not both'],
    [{}, 'Please select a user'],
    [{ userId: ' ', resourceType: undefined, resourceId: '' }, 'Please select a user'],
    [{ groupId: 'g' }, 'There is no such group'],
    [{ groupId: 'g', runOnly: true }, 'Only an execute grant can be run-only'],
    [{ groupId: 'g', resourceType: 'folder' }, 'There is no such resource'],
  ])('refuses %j', async (fields, message) => {
    const onSource = { resourceType: 'data_source', resourceId: 'default', accessLevel: 'read' };
    const answer = await admin.post('/admin/access', { ...onSource, ...fields });
    expect(refusal(answer)).toEqual([400, message]);
  });

  it('shares with several at once, and shows who has access through what', async () => {
    const [ann, bob, gone] = await Promise.all(
      ['Ann', 'Bob', 'Gone'].map((firstName) => newUser(admin, { firstName })),
    );
    const group = await newGroup(admin, [ann, bob, gone, admin], { name: 'Auditing' });
    await admin.ok('PUT', `/admin/users/${gone.user.id}`, { isActive: false });
    const folder = await newFolder(admin, undefined, 'Quarterly');
    const report = await newReport(admin, 'SELECT 1', { folderId: folder.id });
    const share = { ...item(folder, 'folder'), accessLevel: 'execute', groupIds: [group.id] };
    const refused = await admin.post('/admin/shares', { ...share, userIds: [admin.user.id] });
    expect([refused.status, await namesIn(bob, '/folders')]).toEqual([400, []]);

    const expiresAt = new Date(server.clock.now() + 60_000).toISOString();
    await admin.ok('POST', '/admin/shares', { ...share, expiresAt });
    const userIds = [ann.user.id];
    await admin.ok('POST', '/admin/shares', { ...item(report), accessLevel: 'write', userIds });
    const ask = (path) => admin.ok('GET', withQuery(path, item(report)));
    expect((await ask('/admin/shares')).grants).toMatchObject([
      { userId: ann.user.id, resourceName: report.name },
      { groupName: 'Auditing', userId: null, resourceName: 'Quarterly' },
    ]);
    const throughGroup = { groupName: 'Auditing', folderName: 'Quarterly', runOnly: true };
    expect((await ask('/admin/shares/people')).people).toMatchObject([
      {
        id: ann.user.id,
        runOnly: false,
        canEdit: true,
        paths: [throughGroup, { accessLevel: 'write' }],
      },
      {
        id: bob.user.id,
        runOnly: true,
        canEdit: false,
        accessLevel: 'execute',
        paths: [throughGroup],
      },
    ]);
    const found = await admin.list('/admin/access', { filter: { q: 'auditing quarter' } });
    expect(found.total).toBe(1);
    for (const runOnly of [true, false]) {
      const filter = { groupId: group.id, runOnly };
      expect((await admin.list('/admin/access', { filter })).total).toBe(Number(runOnly));
    }

    server.clock.advanceTo(expiresAt);
    expect((await ask('/admin/shares/people')).people).toMatchObject([{ accessLevel: 'write' }]);
    expect(await namesIn(bob, '/reports/instant')).toEqual([]);

    const parameters = [{ name: 'r', type: 'text', from: 'user.attributes.region' }];
    await admin.ok('PUT', `/reports/instant/${report.id}`, {
      query: 'SELECT 1 IN (:r)',
      parameters,
    });
    expect((await ask('/admin/shares/people')).people).toMatchObject([
      { canEdit: false, ownRowsProblem: 'Has no region' },
    ]);
  });

  it('pages the people alike when a group holds most of the company', async () => {
    const { users } = await admin.list('/admin/users', { sort: ['name', 'ASC'] });
    const regular = users.filter(({ role, isActive }) => role === 'user' && isActive);
    const [without, direct, inOther, ...members] = regular.map(({ id }) => id);
    const memberIds = users
      .map(({ id }) => id)
      .filter((id) => ![without, direct, inOther].includes(id));
    const most = await newGroup(admin, [], { memberIds });
    const few = await newGroup(admin, [], { memberIds: [inOther, members[0]] });
    const target = item(await newReport(admin, 'SELECT 1'));
    const holders = { groupIds: [most.id, few.id], userIds: [direct, members[1]] };
    await admin.ok('POST', '/admin/shares', { ...target, ...holders, accessLevel: 'read' });

    const expected = [direct, inOther, ...members];
    expect(memberIds.length).toBeGreaterThan(Math.max(users.length / 2, members.length + 1));
    for (const [first, last] of [
      [0, 0],
      [1, 3],
      [2, 999],
      [500, 501],
    ]) {
      const page = await admin.list('/admin/shares/people', { ...target, range: [first, last] });
      expect(page.people.map(({ id }) => id)).toEqual(expected.slice(first, last + 1));
      expect(page.total).toBe(expected.length);
    }
  });
});

describe('authors', () => {
  let author: Client;
  let folder;
  let source;
  const create = (fields, path = '/reports/instant') =>
    author.post(path, { name: 'Mine', query: 'SELECT 1', folderId: folder.id, ...fields });

  beforeAll(async () => {
    author = await newUser(admin);
    const top = await newFolder(admin);
    folder = await newFolder(admin, top);
    const url = 'postgres://reader:secret@127.0.0.1:1/payroll';
    source = await admin.ok('POST', '/admin/data-sources', { name: 'Payroll', url });
    await grant(admin, author, 'folder', top.id, 'write');
    await grantGroup(admin, await newGroup(admin, [author]), 'data_source', 'default', 'read');
  });

  it('previews, creates, edits, runs and deletes reports in their folder', async () => {
    expect(await author.ok('GET', '/authoring')).toEqual({
      folderIds: [folder.parentId, folder.id],
      dataSources: [{ id: 'default', name: 'Embedded warehouse', dialect: 'sqlite' }],
    });
    expect((await author.ok('POST', '/reports/preview', { query: 'SELECT 7' })).rows).toEqual([
      ['7'],
    ]);
    const { body: report } = await create({});
    const can = { write: true, execute: true };
    expect(report).toMatchObject({ folderId: folder.id, owner: author.user.username, can });
    expect(await summaries(admin, { resourceId: report.id, type: 'ItemMoved' })).toEqual([
      `${author.user.username} chose the folder "${folder.path}" for the instant report "Mine" on creating it`,
    ]);
    await author.ok('PUT', `/reports/instant/${report.id}`, { query: 'SELECT 2' });
    expect((await runToEnd(author, report.id)).status).toBe('completed');
    await author.ok('DELETE', `/reports/instant/${report.id}`);
  });

  it('is refused anywhere else, on any other source, and the fields of admins', async () => {
    const mail = { ...(await newAutoMail(admin)), folderId: folder.id };
    const own = {
      query: 'SELECT :me',
      parameters: [{ name: 'me', type: 'text', from: 'user.email' }],
    };
    const answers = await Promise.all([
      create({ folderId: null }),
      create({ folderId: (await newFolder(admin)).id }),
      create({ folderId: 'none' }),
      create({ dataSourceId: source.id }),
      create({ dataSourceId: 'none' }),
      create({ locked: true }),
      create({ csv: { formulaGuard: false } }),
      create(own),
      create({ ...mail, burstColumn: 'email' }, '/reports/auto-mail'),
      author.post('/reports/preview', { query: 'SELECT 1', dataSourceId: source.id }),
      author.post('/reports/document-preview', {
        kind: 'instant_report',
        report: { query: 'SELECT 1', dataSourceId: source.id },
        view: 'screen',
        runKey: 'a',
      }),
      author.get(`/authoring/data-sources/${source.id}/schema`),
    ]);
    expect(answers.map(({ status }) => status)).toEqual(Array(answers.length).fill(403));
  });

  it('only sees a report of the folder on another source, until it is theirs too', async () => {
    const fields = { folderId: folder.id, dataSourceId: source.id };
    const path = `/reports/instant/${(await newReport(admin, 'SELECT 1', fields)).id}`;
    expect((await author.ok('GET', path)).can).toEqual({ write: false, execute: false });
    const { id } = await grant(admin, author, 'data_source', source.id, 'read');
    expect((await author.ok('GET', path)).can).toEqual({ write: true, execute: true });

    await author.ok('DELETE', path);
    await admin.ok('DELETE', `/admin/data-sources/${source.id}`);
    expect((await admin.get(`/admin/access/${id}`)).status).toBe(404);
  });
});

it('finishes deletions that a crash cut off before their grants were revoked', async () => {
  const [ann, kept, emptied] = [
    await newUser(admin),
    await newFolder(admin),
    await newFolder(admin),
  ];
  const group = await newGroup(admin, [ann]);
  const report = await newReport(admin, 'SELECT 1', { folderId: kept.id });
  const id = [
    (await grantGroup(admin, group, 'folder', kept.id, 'read')).id,
    (await grant(admin, ann, 'folder', emptied.id, 'read')).id,
  ];
  await server.halt();
  const { journal } = await embeddedCore(server.dataDir);
  const deletions: any[] = [
    { type: 'GroupDeleted', data: { groupId: group.id, groupName: group.name } },
    { type: 'FolderDeleted', data: { folderId: emptied.id, name: emptied.name } },
  ];
  await journal.record('access', deletions, causedBy());
  const data = { reportId: report.id, kind: 'instant_report', name: report.name } as const;
  await journal.record(
    `instant_report-${report.id}`,
    [{ type: 'ReportDeleted', data }],
    causedBy(),
  );
  await server.resume();

  expect((await ann.list('/folders')).total).toBe(0);
  await until(async () => (await admin.list('/admin/access', { filter: { id } })).total, 0);
  await until(async () => (await admin.delete(`/folders/${kept.id}`)).status, 200);
});
