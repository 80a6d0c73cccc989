import { createHash } from 'node:crypto';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { mailUntil, newNamesUpload, uploadNames } from '../harness/activity.ts';
import { newAutoMail } from '../harness/mail.ts';
import {
  type Client,
  grant,
  newUser,
  signIn,
  USER_PASSWORD,
  withQuery,
} from '../harness/client.ts';
import { almanac, spawnServer } from '../harness/process.ts';
import { csvRows, MARCH, newReport, runToEnd, xlsxRows } from '../harness/reports.ts';
import { ADMIN_PASSWORD, SECRET_KEY, type Server, startServer } from '../harness/server.ts';
import { freePort } from '../stack/ports.ts';

const VIEWS = ['events', 'access', 'users', 'access-changes', 'evidence', 'subjects', 'seals'];
const NEW_PASSWORD = 'a-changed-password';
const MISTYPED = 'typed-in-the-name-field';
const DATABASE_PASSWORD = 'the-database-password';
/** The query's text must not hold its result. */
const QUERY = "SELECT 'con' || 'fidential' AS word, :region AS region";
const RESULT = 'confidential';
const UPLOADED = 'an-uploaded-value';

let server: Server;
let admin: Client;
let auditor: Client;
let clerk: Client;
let made: Record<string, any>;

const events = async (filter = {}) => (await auditor.list('/audit/events', { filter })).events;
const summaries = async (filter = {}) => (await events(filter)).map(({ summary }) => summary);

function inStore<T>(name: string, work: (db: Sqlite.Database) => T): T {
  const db = new Sqlite(join(server.dataDir, name));
  try {
    return work(db);
  } finally {
    db.close();
  }
}

const logText = () =>
  JSON.stringify(inStore('events.sqlite', (db) => db.prepare('SELECT * FROM events').all()));

beforeAll(async () => {
  server = await startServer({ env: { TIME_ZONE: 'Asia/Tokyo' } });
  admin = await server.admin();
  auditor = await newUser(admin, { username: 'audrey', isAuditor: true });
  clerk = await newUser(admin, { username: 'clerk' });
  const parameters = [{ name: 'region', label: 'Region', type: 'text' }];
  const report = await newReport(admin, 'SELECT 1', { name: 'Payroll', parameters });
  await admin.ok('PUT', `/reports/instant/${report.id}`, { query: QUERY, reason: 'New columns' });
  const given = await grant(admin, clerk, 'instant_report', report.id, 'execute', {
    reason: 'Month end',
  });
  const run = await runToEnd(clerk, report.id, { parameters: { region: 'North' } });
  await clerk.get(run.downloadUrl);
  await admin.ok('DELETE', `/admin/access/${given.id}?reason=Done`);
  await clerk.get(`/reports/instant/${report.id}`);

  const upload = await newNamesUpload(admin, 'names');
  const batch = await uploadNames(clerk, upload.id, [UPLOADED]);
  const mail = await newAutoMail(admin, {
    mailTo: [clerk.user.email],
    mailBcc: ['outside@example.com'],
  });
  const delivery = await mailUntil(admin, mail.id, 'sent');
  const url = `postgres://reader:${DATABASE_PASSWORD}@127.0.0.1:${await freePort()}/sales`;
  const source = await admin.ok('POST', '/admin/data-sources', { name: 'Sales', url });
  await admin.ok('PUT', `/admin/data-sources/${source.id}`, {
    url: url.replace('reader', 'other'),
  });
  await admin.ok('PUT', `/admin/users/${clerk.user.id}`, {
    username: 'renamed',
    password: NEW_PASSWORD,
  });
  await server.anonymous.post('/auth/login', { username: MISTYPED, password: MISTYPED });
  made = { report, given, run, upload, batch, mail, delivery };
});
afterAll(() => server.stop());

describe('the feed', () => {
  it("tells a report's story newest first, with the names of the time", async () => {
    const story = await events({ resourceId: made.report.id });
    const payroll = 'the instant report "Payroll"';
    expect(story.map(({ summary, reason }) => [summary, reason])).toEqual([
      [expect.stringMatching(/^clerk was refused: .*"Payroll"/), null],
      [`admin revoked clerk's execute access to ${payroll}`, 'Done'],
      [`clerk downloaded the CSV file of a run of ${payroll}`, null],
      [`A run of ${payroll} completed with 1 row`, null],
      [`clerk ran ${payroll} for 2025-03-01 to 2025-03-31`, null],
      [`admin granted clerk execute access to ${payroll}`, 'Month end'],
      [`admin changed the SQL of ${payroll}`, 'New columns'],
      [`admin created ${payroll}`, null],
    ]);
    expect(story[6].changes).toEqual([{ field: 'query', before: 'SELECT 1', after: QUERY }]);
  });

  it('filters by person, type, text and a period that includes both ends', async () => {
    const [download] = await events({ actorId: clerk.user.id, type: 'FileDownloaded' });
    expect(await events({ from: download.at, to: download.at })).toContainEqual(download);
    expect(await events({ id: [download.id] })).toEqual([download]);
    expect(await summaries({ q: 'MONTH end' })).toEqual([expect.stringContaining('granted')]);
    expect(
      await summaries({ userId: clerk.user.id, type: ['UserUpdated', 'PasswordChanged'] }),
    ).toEqual(['admin set a new password for renamed', 'admin changed the username of renamed']);
    expect(await summaries({ type: 'DataSourceUpdated' })).toEqual([
      'admin changed the connection of the data source "Sales"',
    ]);
  });
});

describe('access in the past', () => {
  it('says who could run a report, and who allowed it', async () => {
    const filter = { resourceId: made.report.id, via: 'grant' };
    const at = (instant: number) =>
      auditor.list('/audit/access', { filter, at: new Date(instant).toISOString() });
    const grantedAt = Date.parse(made.given.grantedAt);
    expect((await at(grantedAt)).access).toMatchObject([
      { username: 'clerk', accessLevel: 'execute', grantedBy: 'admin', reason: 'Month end' },
    ]);
    expect((await at(grantedAt - 1)).total).toBe(0);
    expect((await auditor.list('/audit/access', { filter })).total).toBe(0);
  });

  it('matches recipients to accounts by address', async () => {
    const { access } = await auditor.list('/audit/access', { filter: { via: 'recipient' } });
    expect(access).toMatchObject([
      { address: clerk.user.email, userId: clerk.user.id },
      { address: 'outside@example.com', userId: null },
    ]);
  });

  it('shows a grant that came and went, and an expiry once it has come', async () => {
    const expiresAt = server.clock.in(20_000);
    await grant(admin, clerk, 'instant_report', made.report.id, 'read', { expiresAt });
    await grant(admin, clerk, 'auto_mail', made.mail.id, 'read', {
      expiresAt: '2999-01-01T00:00:00Z',
    });
    const query = {
      from: '2020-01-01',
      to: '2999-12-31',
      filter: { userId: clerk.user.id, via: 'grant' },
    };
    const changes = async () => (await auditor.list('/audit/access-changes', query)).changes;
    server.clock.advanceTo(expiresAt);
    await expect.poll(changes).toHaveLength(5);
    const ofReport = (await changes()).filter(({ resourceId }) => resourceId === made.report.id);
    expect(ofReport).toMatchObject([
      { change: 'lost', before: 'read', at: expiresAt, event: { type: 'AccessGranted' } },
      { change: 'gained', after: 'read' },
      { change: 'lost', before: 'execute', event: { type: 'AccessRevoked', reason: 'Done' } },
      { change: 'gained', after: 'execute', event: { actor: 'admin' } },
    ]);
    const second = await auditor.list('/audit/access-changes', { ...query, range: [1, 2] });
    expect(second).toEqual({ changes: (await changes()).slice(1, 3), total: 5 });
  });

  it("takes a date for its end in the server's zone, and sorts on request", async () => {
    expect(await auditor.list('/audit/users', { at: '2020-03-31' })).toEqual({
      users: [],
      total: 0,
      at: '2020-03-31T14:59:59.999Z',
      timeZone: 'Asia/Tokyo',
    });
    const { users } = await auditor.list('/audit/users', { sort: ['username', 'DESC'] });
    expect(users.map(({ username }) => username)).toEqual(['renamed', 'audrey', 'admin']);
  });

  it.each([
    ['/audit/access?at=yesterday', 'at'],
    ['/audit/access?at=2026-02-30', 'at'],
    ['/audit/access?at=', 'at'],
    ['/audit/users?at=2026-03-31T12:00:00', 'at'],
    ['/audit/access-changes?from=2026-02-01&to=2026-01-01', 'from'],
    ['/audit/events?format=pdf', 'format'],
    [withQuery('/audit/events', { filter: { type: 'Unheard' } }), 'filter'],
  ])('refuses %s', async (path, field) => {
    const { status, body } = await auditor.get(path);
    expect([status, Object.keys(body.errors)]).toEqual([400, [field]]);
  });
});

it('gives the evidence of a run, a delivery and a batch', async () => {
  const { evidence } = await auditor.list('/audit/evidence');
  const sha256 = expect.stringMatching(/^[0-9a-f]{64}$/);
  const uploaded = createHash('sha256').update(`Name\n${UPLOADED}`).digest('hex');
  expect(evidence).toMatchObject([
    { id: made.delivery.id, kind: 'delivery', status: 'sent', rowCount: 1, sha256 },
    {
      id: made.batch.id,
      kind: 'batch',
      actor: 'clerk',
      rowCount: 1,
      failedRows: 0,
      sha256: uploaded,
    },
    {
      id: made.run.id,
      kind: 'execution',
      version: 2,
      ...MARCH,
      parameters: { region: 'North' },
      sha256,
    },
  ]);
});

it('covers every section of a report, in its changes and its evidence', async () => {
  const headline = { title: 'Headline', query: 'SELECT 7 AS seven', show: 'figures' };
  const detail = { title: 'Ledger lines', query: 'SELECT 2 AS two' };
  const longer = { ...detail, query: 'SELECT 2 AS two UNION ALL SELECT 3' };
  const sections = [headline, detail];
  const { id } = await admin.ok('POST', '/reports/instant', { name: 'Pack', sections });
  const edit = (fields: object) => admin.ok('PUT', `/reports/instant/${id}`, fields);
  await edit({ sections: [longer, headline] });
  await edit({ sections: [headline, longer], csv: { separator: ';' } });
  const run = await runToEnd(admin, id);

  const story = await events({ resourceId: id });
  const pack = 'the instant report "Pack"';
  expect(story.map(({ summary }) => summary)).toEqual([
    `A run of ${pack} completed with 3 rows in 2 sections`,
    expect.stringContaining('admin ran'),
    `admin changed the sections and CSV options of ${pack}`,
    `admin changed the SQL and sections of ${pack}`,
    `admin created ${pack}`,
  ]);
  const sectionsIn = ({ changes }: any) => changes.find(({ field }: any) => field === 'sections');
  expect(sectionsIn(story[3])).toMatchObject({ before: sections, after: [longer, headline] });
  expect(sectionsIn(story[4])).toMatchObject({ before: null, after: sections });
  const [plain] = await events({ resourceId: made.report.id, type: 'ReportCreated' });
  expect(plain.changes.map(({ field }: any) => field).toSorted()).toEqual([
    'dataSourceId',
    'isActive',
    'locked',
    'name',
    'parameters',
    'query',
    'timeZone',
  ]);

  const found = async (filter: object) =>
    (await auditor.list('/audit/evidence', { filter })).evidence;
  const [record] = await found({ id: run.id });
  const { result } = JSON.parse(logText())
    .map(({ data }: any) => JSON.parse(data))
    .find((data: any) => data.executionId === run.id && data.result);
  const [first, second] = [result.sha256, result.further[0].sha256];
  expect(second).not.toBe(first);
  expect(record).toMatchObject({ rowCount: 1, sha256: first });
  expect(record.sections).toEqual([
    { title: 'Headline', rowCount: 1, sha256: first },
    { title: 'Ledger lines', rowCount: 2, sha256: second },
  ]);
  for (const filter of [
    { sha256: first },
    { sha256: [second, 'x'] },
    { q: second },
    { q: 'LEDGER' },
  ])
    expect(await found(filter)).toEqual([record]);
  expect(await found({ sha256: '0'.repeat(64) })).toEqual([]);
  const file = await auditor.get(
    withQuery('/audit/evidence', { filter: { id: run.id }, format: 'csv' }),
  );
  const [heading, row] = csvRows(file.bytes);
  expect([heading?.at(-2), JSON.parse(row?.at(-2) ?? '')]).toEqual(['sections', record.sections]);
});

it('lets an auditor change nothing and read no report data', async () => {
  const { report, run, upload, batch, mail, delivery } = made;
  const form = new FormData();
  form.set('file', new Blob(['Name\nx']), 'names.csv');
  const answers = await Promise.all([
    auditor.post('/reports/instant', { name: 'Mine', query: 'SELECT 1' }),
    auditor.put(`/reports/instant/${report.id}`, { name: 'Mine' }),
    auditor.post(`/reports/instant/${report.id}/execute`, MARCH),
    auditor.post('/reports/preview', { query: 'SELECT 1' }),
    auditor.post(`/reports/auto-mail/${mail.id}/pause`),
    auditor.post(`/uploads/${upload.id}/batches`, form),
    auditor.put(`/admin/users/${auditor.user.id}`, { role: 'admin' }),
    ...[
      run.downloadUrl,
      delivery.downloadUrl,
      batch.fileUrl,
      '/admin/outbox',
      '/admin/backups',
    ].map(auditor.get),
  ]);
  for (const { status } of answers) expect([403, 404]).toContain(status);
  expect(await events({ actorId: auditor.user.id, type: 'ActionRefused' })).not.toHaveLength(0);
  const other = await signIn(server.url, 'renamed', NEW_PASSWORD);
  expect((await other.get('/audit/events')).status).toBe(403);
});

describe('exports', () => {
  it.each(VIEWS)('give every record of %s, and are put on record', async (view) => {
    for (const [format, read] of [
      ['csv', csvRows],
      ['xlsx', xlsxRows],
    ] as const) {
      const { total } = await auditor.list(`/audit/${view}`);
      const { bytes } = await auditor.get(withQuery(`/audit/${view}`, { format, range: [0, 0] }));
      expect(total).toBeGreaterThan(0);
      expect(await read(bytes)).toHaveLength(total + 1);
      const [last] = await summaries({ type: 'AuditExported' });
      expect(last).toBe(`audrey exported the audit's ${view} as ${format.toUpperCase()}`);
    }
  });

  it('say where a workbook cuts a text, which the CSV file has whole', async () => {
    const query = `SELECT 1 -- ${'x'.repeat(40_000)}`;
    const { id } = await newReport(admin, 'SELECT 1');
    await admin.ok('PUT', `/reports/instant/${id}`, { query });
    const download = async (format: string) =>
      (await auditor.get(withQuery('/audit/events', { format, filter: { resourceId: id } }))).bytes;
    const isLong = (cell: unknown) => String(cell).length > 30_000;
    const whole = csvRows(await download('csv'))
      .flat()
      .find(isLong);
    expect(whole).toContain(query);
    const cut = (await xlsxRows(await download('xlsx'))).flat().find(isLong);
    expect(cut).toHaveLength(32_767);
    expect(cut).toContain(`x… [cut from ${whole.length.toLocaleString('en-US')} characters]`);
  });

  it('hold, like the log, no password, hash, token, connection secret or data', async () => {
    await server.anonymous.post('/auth/forgot-password', { email: clerk.user.email });
    const outbox = async () =>
      (await admin.list('/admin/outbox')).messages.find(({ subject }) => /password/i.test(subject));
    await expect.poll(outbox).toBeDefined();
    const mail = JSON.stringify(await admin.ok('GET', `/admin/outbox/${(await outbox()).id}`));
    const secrets = [
      ...[ADMIN_PASSWORD, USER_PASSWORD, NEW_PASSWORD, MISTYPED, DATABASE_PASSWORD, SECRET_KEY],
      ...[admin.token, auditor.token, clerk.token, /token=([\w-]+)/.exec(mail)[1]],
      ...['$argon2', '127.0.0.1', RESULT, UPLOADED],
    ];
    const log = logText();
    expect(secrets.filter((secret) => log.includes(secret))).toEqual([]);

    const vaultIds = [...log.matchAll(/(?:credentialId|secretId)\\":\\"([^\\]+)/g)].map(
      ([, id]) => id,
    );
    expect(vaultIds.length).toBeGreaterThan(4);
    for (const view of VIEWS) {
      const [json, csv, xlsx] = await Promise.all(
        ['range=[0,999]', 'format=csv', 'format=xlsx'].map((query) =>
          auditor.get(`/audit/${view}?${query}`),
        ),
      );
      const text = `${json.bytes}${csv.bytes}${JSON.stringify(await xlsxRows(xlsx.bytes))}`;
      expect(
        [...secrets, ...vaultIds].filter((secret) => text.includes(secret)),
        view,
      ).toEqual([]);
    }
  });
});

it('records only the start of a flood of failed sign-ins', async () => {
  const flood = (from: number) =>
    Promise.all(
      Array.from({ length: 22 }, (_, index) =>
        server.anonymous.post('/auth/login', {
          username: `guess${from + index}`,
          password: 'wrong',
        }),
      ),
    );
  await flood(0);
  const before = logText();
  expect((await flood(100)).map(({ status }) => status)).toEqual(Array(22).fill(401));
  expect(logText()).toBe(before);
  expect(await events({ type: 'SignInFailed' })).toHaveLength(20);
  expect(await summaries({ type: 'RecordingThrottled' })).toEqual([
    expect.stringContaining('too many failed sign-ins'),
  ]);
});

describe('verification', () => {
  const verify = (...more: string[]) => almanac(['audit', 'verify', ...more], server.env);
  const edit = (stream: string, from: string, to: string) =>
    inStore('events.sqlite', (db) =>
      db
        .prepare('UPDATE events SET data = replace(data, ?, ?) WHERE stream = ?')
        .run(from, to, stream),
    );

  it('names an edited event, and goes on record', async () => {
    const { digest } = await auditor.ok('POST', '/audit/seals');
    expect(
      await auditor.ok('POST', '/audit/verify', { digest: digest.toUpperCase() }),
    ).toMatchObject({ intact: true });
    expect((await auditor.post('/audit/verify', { digest: digest.slice(1) })).status).toBe(400);
    const stream = `instant_report-${made.report.id}`;
    edit(stream, 'New columns', 'Old columns');
    const { intact, problems } = await auditor.ok('POST', '/audit/verify');
    edit(stream, 'Old columns', 'New columns');
    expect({ intact, problems }).toMatchObject({
      intact: false,
      problems: [{ stream, revision: 1 }],
    });
    expect((await summaries({ type: 'AuditVerified' }))[0]).toMatch(/and found 1 problem$/);
  });

  it('says so when the read models are behind, in place of an old answer', async () => {
    const unknown = `INSERT INTO events (stream, revision, id, type, data, metadata) VALUES ('later', 0, 'x', 'Unheard', '{}', '{}')`;
    inStore('events.sqlite', (db) => db.exec(unknown));
    const answers = await Promise.all(VIEWS.map((view) => auditor.get(`/audit/${view}`)));
    inStore('events.sqlite', (db) => db.exec("DELETE FROM events WHERE stream = 'later'"));
    expect(answers.map(({ status }) => status)).toEqual(VIEWS.map(() => 503));
  });

  it('runs from the command line on a log that was sealed at the stop', async () => {
    await server.halt();
    const signalled = await spawnServer({ env: server.env });
    // A sign-in is an event that no seal covers yet.
    await signalled.admin();
    expect(await signalled.halt('SIGTERM')).toBe(0);
    const last: any = inStore('events.sqlite', (db) =>
      db.prepare('SELECT * FROM events ORDER BY position DESC').get(),
    );
    expect(last.type).toBe('SealCompleted');
    const { hash } = JSON.parse(last.metadata);
    expect(await verify('--digest', hash)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('intact'),
    });

    edit('installation', '{', 'no JSON');
    expect(await verify()).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Stream installation, revision 0:'),
    });
  });
});
