import { beforeAll, describe, expect, it } from 'vitest';
import { loadReport } from '../../core/access/resources.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { editReport } from '../../core/reports/commands.ts';
import { ALL_PROJECTIONS } from '../../projections/all.ts';
import { readModels } from '../../projections/engine/read-models.ts';
import { pageOfExecutions } from '../../projections/visible-executions.ts';
import { grantGroup, newFolder, newGroup, refusal, summaries } from '../access/helpers.ts';
import { type Client, grant, newUser, signIn, userFields } from '../harness/client.ts';
import { embeddedCore } from '../harness/embedded-core.ts';
import { csvRows, endOf, MARCH, newReport, runToEnd } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';

const SALES = `(SELECT 'West' AS region, 10 AS shop, 100 AS amount
  UNION ALL SELECT 'East', 20, 200 UNION ALL SELECT 'North', 30, 300) sales`;
const EVERYONE = `SELECT region, amount FROM ${SALES}`;
const OWN = `${EVERYONE} WHERE region IN (:region) ORDER BY amount`;
const REGION = { name: 'region', label: 'Region', type: 'text', from: 'user.attributes.region' };

let server: Server;
let admin: Client;
let west: Client;
let east: Client;
let managers: { id: string };

beforeAll(async () => {
  server = await startServer({ env: { REGISTRATION: 'open' } });
  admin = await server.admin();
  west = await newUser(admin, {
    username: 'wendy',
    attributes: { region: ['West'], shop: ['10'] },
  });
  east = await newUser(admin, { username: 'eric', attributes: { shop: ['20', 'HQ'] } });
  await newGroup(admin, [east], { attributes: { region: ['East'] } });
  managers = await newGroup(admin, [west, east]);
});

/** A report that both managers may run. */
async function shared(query = OWN, parameters: object[] = [REGION], fields = {}) {
  const report = await newReport(admin, query, { parameters, ...fields });
  await grantGroup(admin, managers, 'instant_report', report.id, 'execute', { runOnly: true });
  return report;
}

const execute = (client: Client, { id }, body = {}, headers?) =>
  client.post(`/reports/instant/${id}/execute`, { ...MARCH, ...body }, headers);
const rowsOf = async (client: Client, { id }) =>
  (await client.ok('GET', `/reports/executions/${id}/rows`)).rows;

async function listed(client: Client, filter: object) {
  const { executions, total } = await client.list('/reports/executions', { filter });
  expect(total).toBe(executions.length);
  return executions.map(({ id }) => id);
}

/** The status of every way to one run. */
async function waysTo(client: Client, { id }) {
  const path = `/api/reports/executions/${id}`;
  const chart = JSON.stringify({ type: 'bar', x: 'region', y: ['amount'] });
  const ticket = await client.ok('POST', '/tickets', { path: `${path}/download?format=csv` });
  const endings = ['', '/rows', '/sections/0', `/sections/0/chart?chart=${chart}`];
  const files = ['csv', 'xlsx'].map((format) => `/download?format=${format}`);
  const answers = await Promise.all([
    ...[...endings, ...files].map((ending) => client.get(path + ending)),
    server.anonymous.get(ticket.url),
  ]);
  return [...new Set(answers.map(({ status }) => status))];
}

describe('filling a parameter from the person', () => {
  it("gives each person their own rows, by their own values and their groups'", async () => {
    const report = await shared();
    const run = await runToEnd(west, report.id);
    expect(run).toMatchObject({
      parameters: { region: ['West'] },
      isPrivate: true,
      asUserId: null,
    });
    expect(await rowsOf(west, run)).toEqual([['West', '100']]);
    expect(await rowsOf(east, await runToEnd(east, report.id))).toEqual([['East', '200']]);

    const north = await newGroup(admin, [west], { attributes: { region: ['North', 'West'] } });
    expect(await west.ok('GET', `/reports/instant/${report.id}/own-rows`)).toEqual({
      limits: [{ name: 'region', from: REGION.from, value: ['North', 'West'] }],
      problem: null,
    });
    expect((await runToEnd(west, report.id)).rowCount).toBe(2);
    await admin.ok('DELETE', `/admin/groups/${north.id}`);
    expect((await runToEnd(west, report.id)).rowCount).toBe(1);
  });

  it('lets no request set it, and refuses whoever has no value', async () => {
    const report = await shared();
    for (const client of [west, admin]) {
      for (const region of ['East', ['West'], '', []]) {
        expect(refusal(await execute(client, report, { parameters: { region } }))).toEqual([
          400,
          'Region is filled from the person who runs the report, and cannot be given a value',
        ]);
      }
    }
    const newcomer = await newUser(admin);
    await grant(admin, newcomer, 'instant_report', report.id, 'execute');
    expect((await execute(admin, report)).status).toBe(403);
    expect(refusal(await execute(newcomer, report))).toEqual([
      403,
      'This report shows each person the rows of their own region, and you have none. An administrator can set it.',
    ]);
    expect(await listed(admin, { reportId: report.id })).toEqual([]);
  });

  it('refuses values that do not fit the type, or are too many together', async () => {
    const shop = { name: 'shop', type: 'number', from: 'user.attributes.shop' };
    const report = await shared(`${EVERYONE} WHERE shop IN (:shop)`, [shop]);
    expect(await rowsOf(west, await runToEnd(west, report.id))).toEqual([['West', '100']]);
    expect(refusal(await execute(east, report))).toEqual([
      403,
      'This report cannot use your shop: it has the value "HQ", which must be a number, such as 1250.5.',
    ]);

    const many = Array.from({ length: 1000 }, (_, at) => String(at + 11));
    const group = await newGroup(admin, [west], { attributes: { shop: many } });
    expect((await execute(west, report)).body.message).toMatch(
      /1001 values, and the limit is 1000/,
    );
    await admin.ok('DELETE', `/admin/groups/${group.id}`);
  });

  it('uses the username, and an address only once it is proved', async () => {
    const report = await shared('SELECT :name AS name, :me AS me WHERE :me IN (:me)', [
      { name: 'me', type: 'text', from: 'user.email' },
      { name: 'name', type: 'text', from: 'user.username' },
    ]);
    const run = await runToEnd(west, report.id);
    expect(await rowsOf(west, run)).toEqual([['wendy', west.user.email]]);

    const fields = userFields();
    await server.anonymous.ok('POST', '/auth/register', fields);
    const stranger = await signIn(server.url, fields.username, fields.password);
    await grant(admin, stranger, 'instant_report', report.id, 'execute');
    expect(refusal(await execute(stranger, report))).toEqual([
      403,
      expect.stringContaining('their own email address, and yours is not confirmed'),
    ]);
  });
});

describe('saving', () => {
  const save = (query: string, parameter: object, fields = {}) =>
    admin.post('/reports/instant', { name: 'Own', query, parameters: [parameter], ...fields });

  it.each([
    [OWN, { default: 'West' }, 'so it cannot have a default'],
    [OWN, { from: 'user.role' }, 'cannot be filled from "user.role"'],
    [OWN, { from: '' }, 'cannot be filled from ""'],
    [OWN, { from: 'user.attributes.' }, 'needs the name of the attribute'],
    [OWN, { from: 'user.email', type: 'number' }, 'so it cannot be a number'],
    [`${EVERYONE} WHERE region = :region`, {}, ':region is a list, so it can stand only in IN'],
    [`${EVERYONE} -- WHERE region IN (:region)`, {}, 'No query is limited by Region'],
    [`${EVERYONE} WHERE :region IS NOT NULL`, {}, 'No query is limited by Region'],
  ])('refuses what would mislead (%#)', async (query, change, words) => {
    const answer = await save(query, { ...REGION, ...change });
    expect(refusal(answer)).toEqual([400, expect.stringContaining(words)]);
  });

  it('checks every section, and every edit', async () => {
    const wrong = `${EVERYONE} WHERE region LIKE :region`;
    const sections = [{ query: OWN }, { title: 'Detail', query: wrong }];
    expect((await save(OWN, REGION, { sections })).body).toMatchObject({
      message: expect.stringMatching(/^Detail: :region is a list/),
      details: { section: 1, position: wrong.indexOf(':region') },
    });
    const { id } = await shared(OWN, [REGION], { sections: [{ query: OWN }, { query: EVERYONE }] });
    for (const query of [EVERYONE, wrong])
      expect((await admin.put(`/reports/instant/${id}`, { query })).status).toBe(400);
  });

  it('is for admins alone, and never on a schedule', async () => {
    const report = await newReport(admin, EVERYONE);
    await grant(admin, west, 'instant_report', report.id, 'write');
    const path = `/reports/instant/${report.id}`;
    const own = { query: OWN, parameters: [REGION] };
    const preview = () =>
      west.post('/reports/preview', { reportId: report.id, query: OWN, declared: [REGION] });
    expect((await west.put(path, own)).status).toBe(403);
    expect((await preview()).status).toBe(403);
    await admin.ok('PUT', path, own);
    expect((await west.put(path, { query: EVERYONE, parameters: [] })).status).toBe(403);
    const plain = { reportId: report.id, query: EVERYONE, declared: [] };
    expect((await west.post('/reports/preview', plain)).status).toBe(403);

    const mail = { mailFrom: 'a@example.com', mailTo: ['b@example.com'], mailSubject: 'S' };
    const schedule = { mailBody: 'B', schedule: 'Daily', scheduleTime: '09:00' };
    const answer = await admin.post('/reports/auto-mail', {
      name: 'M',
      ...own,
      ...mail,
      ...schedule,
    });
    expect(refusal(answer)).toEqual([400, expect.stringContaining('cannot be scheduled')]);
  });
});

describe('a run of own rows', () => {
  it('is seen only by who ran it and by admins, on every path', async () => {
    const report = await shared(OWN, [REGION], { name: 'Regional sales' });
    const auditor = await newUser(admin, { isAuditor: true });
    await grant(admin, auditor, 'instant_report', report.id, 'read');
    const eastern = await runToEnd(east, report.id);
    const western = await runToEnd(west, report.id);

    for (const client of [west, admin]) expect(await waysTo(client, western)).toEqual([200]);
    for (const client of [east, auditor]) expect(await waysTo(client, western)).toEqual([404]);
    const path = `/reports/executions/${western.id}`;
    const unknown = await east.get('/reports/executions/no-such-run');
    expect((await east.get(`${path}/download?format=pdf`)).body).toEqual(unknown.body);
    expect((await east.post(`${path}/cancel`)).body).toEqual(unknown.body);

    const reportId = report.id;
    expect(await listed(admin, { reportId })).toEqual([western.id, eastern.id]);
    expect(await listed(east, { reportId })).toEqual([eastern.id]);
    for (const filter of [{ q: 'west' }, { startedBy: 'wendy' }, { id: [western.id] }])
      expect(await listed(east, { reportId, ...filter })).toEqual([]);
    const beyond = await east.list('/reports/executions', { filter: { reportId }, range: [5, 9] });
    expect(beyond.total).toBe(1);

    const news = async (client: Client) =>
      (await client.ok('GET', '/dashboard')).activity.filter(({ message }) =>
        message.includes('Regional sales'),
      ).length;
    await admin.list('/audit/events');
    expect(await Promise.all([admin, west, east, auditor].map(news))).toEqual([2, 1, 1, 0]);

    const filter = { resourceId: reportId, actorId: west.user.id };
    expect((await auditor.list('/audit/evidence', { filter })).evidence).toMatchObject([
      { id: western.id, actor: 'wendy', parameters: { region: ['West'] }, asUsername: null },
    ]);
  });

  it("keeps the database's words about a failure from others", async () => {
    const report = await shared(`SELECT json_extract('{}', region) FROM (${OWN})`);
    const run = await runToEnd(west, report.id);
    expect(run.errorDetail).toContain('West');
    expect(await waysTo(east, run)).toEqual([404]);
    expect(await listed(east, { reportId: report.id, status: 'failed' })).toEqual([]);
  });

  it('gives two people who send one Idempotency-Key each their own', async () => {
    const report = await shared();
    const start = async (client: Client) =>
      (await execute(client, report, {}, { 'idempotency-key': 'one' })).body;
    const [first, other, again] = [await start(west), await start(east), await start(west)];
    expect(again.id).toBe(first.id);
    expect(other).toMatchObject({ startedBy: 'eric', parameters: { region: ['East'] } });
  });

  it('stays private after an edit, and earlier runs are hidden while the report gives own rows', async () => {
    const { id: reportId } = await shared(EVERYONE, []);
    const edit = (fields: object) => admin.ok('PUT', `/reports/instant/${reportId}`, fields);
    const earlier = await runToEnd(west, reportId);
    expect(await waysTo(east, earlier)).toEqual([200]);

    await edit({ query: OWN, parameters: [REGION] });
    const own = await runToEnd(west, reportId);
    expect(await waysTo(east, earlier)).toEqual([404]);
    expect(await listed(east, { reportId })).toEqual([]);
    expect(await listed(west, { reportId })).toEqual([own.id, earlier.id]);

    await edit({ query: EVERYONE, parameters: [] });
    expect(await waysTo(east, own)).toEqual([404]);
    expect(await listed(east, { reportId })).toEqual([earlier.id]);
  });
});

describe('seeing a report as another person', () => {
  it("gives their rows, stays the admin's, and is on record", async () => {
    const report = await shared(OWN, [REGION], { name: 'By region' });
    const run = await runToEnd(admin, report.id, { asUserId: west.user.id });
    expect(run).toMatchObject({ startedBy: 'admin', asUserId: west.user.id, asUsername: 'wendy' });
    expect(csvRows((await admin.get(run.downloadUrl)).bytes).slice(1)).toEqual([['West', '100']]);
    expect(await waysTo(west, run)).toEqual([404]);
    expect(await listed(west, { reportId: report.id })).toEqual([]);

    expect(await summaries(admin, { userId: west.user.id, resourceId: report.id })).toContain(
      'admin ran the instant report "By region" as wendy for 2025-03-01 to 2025-03-31',
    );
    const filter = { resourceId: report.id, q: 'wendy' };
    expect((await admin.list('/audit/evidence', { filter })).evidence).toMatchObject([
      { actor: 'admin', asUserId: west.user.id, asUsername: 'wendy' },
    ]);
  });

  it('is refused to others, and where that person could not run it', async () => {
    const report = await shared();
    const as = (client: Client, asUserId: string) => execute(client, report, { asUserId });
    for (const id of [east.user.id, 'nobody']) {
      expect((await as(west, id)).status).toBe(403);
      const path = `/reports/instant/${report.id}/own-rows?asUserId=${id}`;
      expect((await west.get(path)).status).toBe(403);
    }
    expect(refusal(await as(admin, 'nobody'))).toEqual([400, 'There is no such user']);

    const bob = await newUser(admin, { username: 'bob' });
    const reason = async () => refusal(await as(admin, bob.user.id));
    await grant(admin, bob, 'instant_report', report.id, 'read');
    expect(await reason()).toEqual([403, 'bob may not run this report. Share it with them first.']);
    await grantGroup(admin, await newGroup(admin, [bob]), 'instant_report', report.id, 'execute');
    expect(await reason()).toEqual([403, expect.stringContaining('region, and bob has none')]);
    await admin.ok('PUT', `/admin/users/${bob.user.id}`, { isActive: false });
    expect(await reason()).toEqual([403, 'The account of bob is not active.']);
  });

  it('is lost with the role, a repeat of the request included', async () => {
    const report = await shared();
    const former = await newUser(admin, { role: 'admin' });
    const start = () =>
      execute(former, report, { asUserId: west.user.id }, { 'idempotency-key': 'as' });
    const run = await endOf(former, (await start()).body.id);
    await admin.ok('PUT', `/admin/users/${former.user.id}`, { role: 'user' });
    await grant(admin, former, 'instant_report', report.id, 'execute');
    expect(await waysTo(former, run)).toEqual([404]);
    expect(await listed(former, { reportId: report.id })).toEqual([]);
    expect((await start()).status).toBe(403);
  });

  it('works in both previews, which keep no rows from one person to the next', async () => {
    const { id: reportId } = await shared(OWN, [REGION], { name: 'Draft' });
    const query = (body: object) =>
      admin.post('/reports/preview', { reportId, query: OWN, ...body });
    expect((await query({ asUserId: east.user.id })).body.rows).toEqual([['East', '200']]);
    expect((await query({})).body.errors.asUserId).toContain('and you have none');
    expect((await query({ asUserId: east.user.id, parameters: { region: 'West' } })).status).toBe(
      400,
    );

    const twin = await newUser(admin, { username: 'twin', attributes: { region: ['West'] } });
    await grant(admin, twin, 'instant_report', reportId, 'execute');
    const request = { kind: 'instant_report', reportId, view: 'screen', runKey: 'same' };
    const regions = [];
    for (const { user } of [west, east, twin, west]) {
      const body = { ...request, report: { query: OWN }, asUserId: user.id };
      const { sections } = await admin.ok('POST', '/reports/document-preview', body);
      regions.push(JSON.stringify(sections).match(/West|East/)?.[0]);
    }
    expect(regions).toEqual(['West', 'East', 'West', 'West']);
    expect(await summaries(admin, { resourceId: reportId, type: 'QueryPreviewed' })).toEqual(
      ['eric', 'wendy', 'eric', 'twin'].map(
        (name) => `admin previewed a query for the instant report "Draft" as ${name}`,
      ),
    );
  });
});

it('names the others who can write SQL on the data source', async () => {
  const named = (username: string) => newUser(admin, { username: `sql-${username}` });
  const [author, editor, runner, half, gone] = await Promise.all(
    ['author', 'editor', 'runner', 'half', 'gone'].map(named),
  );
  const [folder, report] = [await newFolder(admin), await newReport(admin, EVERYONE)];
  const locked = await newReport(admin, EVERYONE, { locked: true });
  await grantGroup(admin, await newGroup(admin, [author]), 'folder', folder.id, 'write');
  await grantGroup(admin, await newGroup(admin, [author, half]), 'data_source', 'default', 'read');
  const editors = await newGroup(admin, [editor, gone]);
  await grantGroup(admin, editors, 'instant_report', report.id, 'execute');
  await grant(admin, runner, 'instant_report', report.id, 'execute', { runOnly: true });
  await grant(admin, runner, 'instant_report', locked.id, 'write');
  await admin.ok('PUT', `/admin/users/${gone.user.id}`, { isActive: false });

  const path = '/admin/data-sources/default/sql-writers';
  const writers = async (filter = {}) =>
    (await admin.list(path, { filter: { q: 'sql-', ...filter }, sort: ['username', 'ASC'] }))
      .writers;
  expect(await writers()).toMatchObject([
    { username: 'sql-author', reportName: null },
    { username: 'sql-editor', reportName: 'A report' },
  ]);
  expect(await writers({ exceptReportId: report.id })).toMatchObject([{ username: 'sql-author' }]);
  expect((await author.get(path)).status).toBe(403);
  expect((await admin.get('/admin/data-sources/none/sql-writers')).status).toBe(404);
});

it('hides earlier runs from a list before the read models know that the report gives own rows', async () => {
  const own = await startServer();
  const owner = await own.admin();
  const reader = await newUser(owner);
  const [changed, other] = [await newReport(owner, EVERYONE), await newReport(owner, EVERYONE)];
  for (const { id } of [changed, other]) {
    await grant(owner, reader, 'instant_report', id, 'read');
    await runToEnd(owner, id);
  }
  await expect.poll(() => listed(reader, { status: 'completed' })).toHaveLength(2);
  await own.halt();

  // No projector runs beside this core.
  const core = await embeddedCore(own.dataDir);
  const access = await core.access.current();
  const askerOf = ({ user }: Client) => ({
    account: access.accounts.get(user.id),
    access,
    at: new Date().toISOString(),
  });
  const report = await loadReport(core, 'instant_report', changed.id);
  const edit = { fields: { query: OWN, parameters: [REGION] } };
  await editReport(core, askerOf(owner), report, edit, causedBy());
  const models = readModels(core, ALL_PROJECTIONS);
  const page = await pageOfExecutions({ ...core, models }, askerOf(reader), {});
  expect(page).toMatchObject({ items: [{ reportId: other.id }], total: 1 });
});
