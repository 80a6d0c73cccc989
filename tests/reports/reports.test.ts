import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { causedBy } from '../../core/journal/cause.ts';
import { type Client, grant, newUser } from '../harness/client.ts';
import { embeddedCore } from '../harness/embedded-core.ts';
import { autoMailFields } from '../harness/mail.ts';
import { spawnServer } from '../harness/process.ts';
import { csvRows, endOf, MARCH, newReport, runToEnd } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';

const ENDLESS =
  'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n';
const counting = (to) =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${to}) SELECT i FROM n`;

let server: Server;
let admin: Client;

beforeAll(async () => {
  const env = {
    MAIL_ALLOWED_DOMAINS: 'example.com',
    MAX_QUERY_ROWS: '5000',
    MAX_MAIL_RECIPIENTS: '3',
    MAX_CONCURRENT_QUERIES: '2',
  };
  server = await startServer({ env });
  admin = await server.admin();
});
afterAll(() => server.stop());

async function userWith(level, report, type = 'instant_report', more = {}) {
  const user = await newUser(admin);
  return Object.assign(user, { grant: await grant(admin, user, type, report.id, level, more) });
}

describe('definitions', () => {
  it('names every bad field', async () => {
    const { status, body } = await admin.post('/reports/instant', {
      name: ' ',
      timeZone: 'Mars/Olympus',
    });
    expect([status, body.message]).toEqual([400, 'Report name is required']);
    expect(body.errors).toEqual({
      name: 'Report name is required',
      query: 'SQL query is required',
      timeZone: 'timeZone is not a time zone. Use a name such as Europe/Berlin',
    });
    expect(
      (await admin.post('/reports/instant', { name: 'A', query: 'SELECT 1', dataSourceId: 'nope' }))
        .body.errors,
    ).toHaveProperty('dataSourceId');
    expect(
      (await admin.post('/reports/instant', { name: 'A', query: `--${'x'.repeat(102_400)}` }))
        .status,
    ).toBe(413);
  });

  it.each([
    [{ mailFrom: 'nobody' }, 'Please enter a valid "Mail From" email address'],
    [
      { mailTo: 'a@example.com, b@, c' },
      'Please enter valid email addresses in "Mail To". Invalid: b@, c',
    ],
    [{ mailTo: [' '] }, 'At least one recipient email is required'],
    [{ mailSubject: 'One\r\nBcc: x@example.com' }, 'mailSubject must be a single line'],
    [{ mailBody: '' }, 'Mail body is required'],
    [{ schedule: 'Yearly' }, 'Schedule must be Hourly, Daily, Weekly, Monthly or Quarterly'],
    [{ scheduleTime: '24:00' }, 'Schedule time must be HH:MM, such as 09:00'],
    [
      { mailBcc: ['a@example.org'] },
      'Reports may only go to example.com. Not allowed: a@example.org',
    ],
    [
      { mailCc: ['a@example.com', 'b@example.com', 'c@example.com'] },
      'A report can have at most 3 recipients (MAX_MAIL_RECIPIENTS)',
    ],
    [
      { burstColumn: 'to', mailCc: ['a@example.com'] },
      'CC and BCC cannot be used when each recipient gets only their own rows',
    ],
    [
      { parameters: [{ name: 'region', type: 'text' }] },
      'region needs a default, because nobody is asked when the report is due',
    ],
  ])('refuses an auto-mail report with %j', async (fields, message) => {
    expect(await admin.post('/reports/auto-mail', autoMailFields(fields))).toMatchObject({
      status: 400,
      body: { message },
    });
  });

  it('fills in defaults, ignores day fields that do not apply, and pauses', async () => {
    const fields = autoMailFields({ schedule: 'Monthly', scheduleTime: undefined, dayOfWeek: 99 });
    const report = await admin.ok('POST', '/reports/auto-mail', fields);
    expect(report).toMatchObject({
      scheduleTime: '09:00',
      dayOfWeek: 1,
      isActive: true,
      lastRun: null,
      attachments: ['csv', 'xlsx'],
      createdBy: 'admin',
    });
    expect(report.nextRun).toMatch(/-01T09:00:00.000Z$/);
    const path = `/reports/auto-mail/${report.id}`;
    expect((await admin.ok('PUT', path, report)).version).toBe(1);
    for (const _twice of [1, 2])
      expect(await admin.ok('POST', `${path}/pause`)).toMatchObject({
        isActive: false,
        nextRun: null,
        version: 2,
      });
    expect((await admin.ok('POST', `${path}/activate`)).isActive).toBe(true);
  });

  it('keeps every version, and lets one of two edits of the same version through', async () => {
    const { id } = await newReport(admin, 'SELECT 1');
    const path = `/reports/instant/${id}`;
    expect((await admin.put(path, { query: '' })).body.message).toBe('SQL query is required');
    const edits = await Promise.all(
      [1, 2].map(() => admin.put(path, { query: 'SELECT 2', version: 1, reason: 'A fix' })),
    );
    expect(edits.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect((await admin.list(`${path}/versions`)).versions).toMatchObject([
      { version: 2, query: 'SELECT 2', changedBy: 'admin', reason: 'A fix' },
      { version: 1, query: 'SELECT 1' },
    ]);
  });

  it('creates and runs once for a repeated Idempotency-Key', async () => {
    const key = { 'idempotency-key': 'k' };
    const created = await Promise.all(
      [1, 2, 3].map(() =>
        admin.post('/reports/instant', { name: 'Only once', query: 'SELECT 1' }, key),
      ),
    );
    expect(new Set(created.map(({ body }) => body.id)).size).toBe(1);
    expect(
      (await admin.post('/reports/instant', { name: 'Another', query: 'SELECT 1' }, key)).status,
    ).toBe(409);
    const reportId = created[0].body.id;
    await Promise.all(
      [1, 2, 3].map(() => admin.post(`/reports/instant/${reportId}/execute`, MARCH, key)),
    );
    expect((await admin.list('/reports/executions', { filter: { reportId } })).total).toBe(1);
  });

  it('edits and deletes once for a repeated Idempotency-Key', async () => {
    const path = `/reports/instant/${(await newReport(admin, 'SELECT 1')).id}`;
    const send = (method, body?) => admin.send(method, path, body, { 'idempotency-key': 'k' });
    const edit = { name: 'First', version: 1 };
    await send('PUT', edit);
    await admin.ok('PUT', path, { name: 'Second' });
    expect(await send('PUT', edit)).toMatchObject({ status: 200, body: { name: 'Second' } });
    expect((await send('PUT', { name: 'Third' })).body.code).toBe('idempotency_key_reused');
    expect([(await send('DELETE')).status, (await send('DELETE')).status]).toEqual([200, 404]);
  });

  it('takes an address off every schedule, and pauses one that has nobody else', async () => {
    const create = (fields) => admin.ok('POST', '/reports/auto-mail', autoMailFields(fields));
    const shared = await create({
      name: 'Shared',
      mailTo: ['Gone@example.com', 'stays@example.com'],
    });
    await create({ name: 'Own', mailTo: ['gone@example.com'] });
    const removal = await admin.ok('POST', '/reports/auto-mail/remove-recipient', {
      address: 'gone@example.com',
    });
    expect(removal).toEqual({ changed: ['Shared'], paused: ['Own'], notChanged: [] });
    expect((await admin.ok('GET', `/reports/auto-mail/${shared.id}`)).mailTo).toEqual([
      'stays@example.com',
    ]);
  });
});

describe('running', () => {
  it.each([
    [{ endDate: undefined }, 'Please select both start and end dates'],
    [{ startDate: '2025-04-01' }, 'Start date cannot be greater than end date'],
    [{ endDate: '2026-03-02' }, 'Date range cannot exceed 365 days'],
    [{ endDate: '2025-02-30' }, 'endDate must be a real date, as YYYY-MM-DD'],
    [{ parameters: { other: 1 } }, 'This report has no parameter other'],
  ])('refuses %j', async (body, message) => {
    const { id } = await newReport(admin, 'SELECT 1');
    expect(await admin.post(`/reports/instant/${id}/execute`, { ...MARCH, ...body })).toMatchObject(
      { status: 400, body: { message } },
    );
  });

  it('passes dates and typed parameters as values', async () => {
    const parameters = [
      { name: 'who', label: 'Who', type: 'text' },
      { name: 'least', type: 'number', default: 5 },
      { name: 'region', type: 'choice', choices: ['North', 'South'], default: 'North' },
    ];
    const { id } = await newReport(
      admin,
      'SELECT :who AS w, :least + 1 AS n, :region AS r, :end_date_exclusive AS e',
      { parameters },
    );
    const refused = await admin.post(`/reports/instant/${id}/execute`, {
      ...MARCH,
      parameters: { least: '1,5', region: 'East' },
    });
    expect(Object.values(refused.body.errors)).toEqual([
      'Who is required',
      'least must be a number, such as 1250.5',
      'region must be one of: North, South',
    ]);

    const run = await runToEnd(admin, id, {
      endDate: '2026-03-01',
      parameters: { who: "x' OR 1=1 --" },
    });
    const csv = await admin.get(run.downloadUrl);
    expect(csvRows(csv.bytes)).toEqual([
      ['w', 'n', 'r', 'e'],
      ["x' OR 1=1 --", '6', 'North', '2026-03-02'],
    ]);
    expect(csv.headers.get('content-disposition')).toContain(`report_${run.id}.csv`);
  });

  it('pages the rows, and previews the first hundred', async () => {
    const run = await runToEnd(admin, (await newReport(admin, counting(250))).id);
    expect(await admin.list(`/reports/executions/${run.id}/rows`, { range: [248, 300] })).toEqual({
      columns: [{ name: 'i', type: 'integer' }],
      rows: [['249'], ['250']],
      total: 250,
      totals: {},
    });
    const preview = await admin.ok('POST', '/reports/preview', { query: counting(10_000) });
    expect([preview.rows.length, preview.truncated]).toEqual([100, true]);
  });

  it("shows the database's reason, and never cuts a result short", async () => {
    const failed = await runToEnd(admin, (await newReport(admin, 'SELECT * FROM nowhere')).id);
    expect(failed).toMatchObject({
      status: 'failed',
      error: 'Query execution failed',
      downloadUrl: null,
    });
    expect(failed.errorDetail).toContain('no such table: nowhere');
    expect((await admin.get(`/reports/executions/${failed.id}/download`)).status).toBe(409);
    const tooLong = await runToEnd(admin, (await newReport(admin, counting(5001))).id);
    expect([tooLong.status, tooLong.errorDetail]).toEqual([
      'failed',
      expect.stringMatching(/5,?000/),
    ]);
    expect((await admin.post('/reports/preview', { query: 'SELECT nope' })).body.message).toContain(
      'no such column',
    );
  });

  it('refuses an inactive report', async () => {
    const { id } = await newReport(admin, 'SELECT 1', { isActive: false });
    expect((await admin.post(`/reports/instant/${id}/execute`, MARCH)).status).toBe(409);
  });

  it("lets one user's endless queries hold up nobody else, and cancels them", async () => {
    const endless = await newReport(admin, ENDLESS);
    const [runner, other] = [
      await userWith('execute', endless),
      await userWith('execute', endless),
    ];
    const runs = await Promise.all(
      [1, 2, 3, 4].map(() => runner.ok('POST', `/reports/instant/${endless.id}/execute`, MARCH)),
    );
    const quick = await newReport(admin, 'SELECT 1');
    expect((await runToEnd(admin, quick.id)).status).toBe('completed');

    expect((await other.post(`/reports/executions/${runs[0].id}/cancel`)).status).toBe(403);
    for (const { id } of runs)
      expect(await runner.post(`/reports/executions/${id}/cancel`)).toMatchObject({
        status: 202,
        body: { status: 'cancelled' },
      });
    // This needs one of the runner's own slots, so the cancelled queries have really stopped.
    await grant(admin, runner, 'instant_report', quick.id, 'execute');
    expect((await runToEnd(runner, quick.id)).status).toBe('completed');
  });

  it('downloads with a ticket, for that URL and while the sign-in lasts', async () => {
    const own = await server.admin();
    const run = await runToEnd(own, (await newReport(own, 'SELECT 7 AS n')).id);
    const { url } = await own.ok('POST', '/tickets', { path: run.downloadUrl });
    expect(csvRows((await server.anonymous.get(url)).bytes)).toEqual([['n'], ['7']]);
    expect((await server.anonymous.get(url.replace('csv', 'xlsx'))).status).toBe(401);
    const forUsers = await own.ok('POST', '/tickets', { path: '/api/admin/users' });
    expect((await server.anonymous.get(forUsers.url)).status).toBe(401);
    await own.ok('POST', '/auth/logout');
    expect((await server.anonymous.get(url)).status).toBe(401);
  });

  it('keeps every answered command through kill -9, and fails the run that was cut off', async () => {
    await server.halt();
    const doomed = await spawnServer({ env: server.env });
    const run = await admin.ok(
      'POST',
      `/reports/instant/${(await newReport(admin, ENDLESS)).id}/execute`,
      MARCH,
    );
    const answered = [];
    const writers = [1, 2, 3, 4].map(async () => {
      for (;;) answered.push((await newReport(admin, 'SELECT 1', { name: 'Survivor' })).id);
    });
    const cutOff = Promise.allSettled(writers);
    await expect.poll(() => answered.length).toBeGreaterThan(40);
    await doomed.halt();
    await cutOff;
    await server.resume();

    const { reports } = await admin.list('/reports/instant', {
      filter: { q: 'survivor' },
      range: [0, 999],
    });
    expect(reports.map(({ id }) => id)).toEqual(expect.arrayContaining(answered));
    expect(await endOf(admin, run.id)).toMatchObject({
      status: 'failed',
      errorDetail: expect.stringContaining('server stopped'),
    });
  });
});

describe('grants', () => {
  it('show a report and its runs, until they are revoked', async () => {
    const report = await newReport(admin, 'SELECT 1');
    const run = await runToEnd(admin, report.id);
    const reader = await userWith('read', report);
    const seen = async () => [
      (await reader.list('/reports/instant')).total,
      (await reader.list('/reports/executions')).total,
      (await reader.get(run.downloadUrl)).status,
    ];
    expect(await seen()).toEqual([1, 1, 200]);

    const path = `/reports/instant/${report.id}`;
    const refusals = [
      await reader.post(`${path}/execute`, {}),
      await reader.put(path, {}),
      await reader.delete(path),
    ];
    expect(refusals.map(({ body }) => body.message)).toEqual(
      ['execute', 'edit', 'delete'].map(
        (verb) =>
          `You do not have permission to ${verb} this report. Please contact your administrator.`,
      ),
    );
    await admin.ok('DELETE', `/admin/access/${reader.grant.id}`);
    expect(await seen()).toEqual([0, 0, 404]);
  });

  it('replace each other, follow renames, and go with their resource', async () => {
    const report = await newReport(admin, 'SELECT 1');
    const user = await userWith('read', report);
    expect(
      (await grant(admin, user, 'instant_report', report.id, 'execute', { reason: 'Month end' }))
        .id,
    ).toBe(user.grant.id);
    await admin.ok('PUT', `/reports/instant/${report.id}`, { name: 'Zebra figures' });
    const found = () =>
      admin.list('/admin/access', { filter: { q: `zebra ${user.user.username}` } });
    expect((await found()).grants).toMatchObject([
      {
        resourceName: 'Zebra figures',
        accessLevel: 'execute',
        grantedBy: 'admin',
        reason: 'Month end',
        userEmail: user.user.email,
      },
    ]);
    await user.ok('DELETE', `/reports/instant/${report.id}`);
    expect((await admin.list('/admin/access', { filter: { userId: user.user.id } })).total).toBe(0);
  });

  it('go even if the server dies between a deletion and their revocation', async () => {
    const [gone, kept] = [await newReport(admin, 'SELECT 1'), await newReport(admin, 'SELECT 1')];
    const [stays, leaves] = [await userWith('read', gone), await userWith('read', kept)];
    const { id: lasting } = await grant(admin, stays, 'instant_report', kept.id, 'read');
    await server.halt();
    const { journal } = await embeddedCore(server.dataDir);
    const report = { reportId: gone.id, kind: 'instant_report', name: gone.name } as const;
    const stream = `instant_report-${gone.id}`;
    await journal.record(stream, [{ type: 'ReportDeleted', data: report }], causedBy());
    await journal.record('access', [{ type: 'UserDeleted', data: leaves.user }], causedBy());
    await server.resume();

    const filter = { id: [stays.grant.id, leaves.grant.id, lasting] };
    await expect
      .poll(async () => (await admin.list('/admin/access', { filter })).grants)
      .toMatchObject([{ id: lasting }]);
  });

  it('are not left by a deletion that runs beside the grant', async () => {
    const { user } = await newUser(admin);
    const terms = { userId: user.id, resourceType: 'instant_report', accessLevel: 'read' };
    for (let round = 0; round < 10; round++) {
      const { id } = await newReport(admin, 'SELECT 1');
      await Promise.all([
        admin.ok('DELETE', `/reports/instant/${id}`),
        admin.post('/admin/access', { ...terms, resourceId: id }),
      ]);
    }
    await expect
      .poll(async () => (await admin.list('/admin/access', { filter: { userId: user.id } })).total)
      .toBe(0);
  });

  it('expire, and refuse admins, unknown resources and past expiries', async () => {
    const report = await newReport(admin, 'SELECT 1');
    const user = await newUser(admin);
    const body = {
      userId: user.user.id,
      resourceType: 'instant_report',
      resourceId: report.id,
      accessLevel: 'read',
    };
    for (const bad of [
      { userId: admin.user.id },
      { userId: '' },
      { resourceId: 'nope' },
      { expiresAt: '2020-01-01T00:00:00+01:00' },
    ]) {
      expect(
        Object.keys((await admin.post('/admin/access', { ...body, ...bad })).body.errors),
      ).toEqual(Object.keys(bad));
    }
    const expiresAt = server.clock.in(60_000);
    const { id } = await admin.ok('POST', '/admin/access', { ...body, expiresAt });
    const status = async () => (await user.get(`/reports/instant/${report.id}`)).status;
    expect(await status()).toBe(200);
    server.clock.advanceTo(expiresAt);
    expect(await status()).toBe(404);
    expect([
      (await user.list('/reports/instant')).total,
      (await admin.ok('GET', `/admin/access/${id}`)).expired,
    ]).toEqual([0, true]);
  });

  it('leave locking, the data source and locked reports to admins', async () => {
    const report = await newReport(admin, 'SELECT 1');
    const editor = await userWith('execute', report);
    const path = `/reports/instant/${report.id}`;
    const previewing = (more = {}) =>
      editor.post('/reports/preview', { query: 'SELECT 2', reportId: report.id, ...more });
    expect((await editor.put(path, { ...report, name: 'Edited' })).status).toBe(200);
    expect((await previewing()).status).toBe(200);
    const refused = [
      await editor.put(path, { locked: true }),
      await editor.put(path, { dataSourceId: 'x' }),
      await previewing({ dataSourceId: 'x' }),
      await previewing({ reportId: undefined }),
    ];

    await admin.ok('PUT', path, { locked: true });
    refused.push(
      await editor.put(path, { query: 'SELECT 2' }),
      await editor.delete(path),
      await previewing(),
    );
    expect(refused.map(({ status }) => status)).toEqual(Array(7).fill(403));
    expect((await editor.ok('GET', path)).can).toEqual({ write: false, execute: true });
    expect((await runToEnd(editor, report.id)).status).toBe('completed');
  });
});
