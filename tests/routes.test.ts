import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ALL_ROUTES } from '../command-api/routes.ts';
import {
  type Answer,
  type Client,
  grant,
  newUser,
  signIn,
  USER_PASSWORD,
  userFields,
} from './harness/client.ts';
import { autoMailFields, clockIn } from './harness/mail.ts';
import { MARCH, newReport, runToEnd } from './harness/reports.ts';
import { type Server, startServer, temporaryFolder } from './harness/server.ts';
import { until } from './harness/wait.ts';
import { type Caller, CALLERS, expectedOf } from './routes.callers.ts';
import { csvForm, TABLE } from './routes.table.ts';
import { freePort } from './stack/ports.ts';

const routeOf = new Map(
  ALL_ROUTES.map((route) => [`${route.method} ${route.path.replace(/:(\w+)/g, '{$1}')}`, route]),
);
const ajv = addFormats(new Ajv2020({ strict: false }));
const validators = new Map();

const WITH_CHOICE = {
  query: 'SELECT 1 AS n WHERE :region IS NOT NULL',
  parameters: [{ name: 'region', type: 'choice', choices: ['East', 'West'], default: 'West' }],
};

let server: Server;
let clients: Record<Caller, Client>;
let world: any;
let document: any;

async function buildWorld() {
  const { admin, execute } = clients;
  const top = await admin.ok('POST', '/folders', { name: 'Finance' });
  const folder = await admin.ok('POST', '/folders', { name: 'Monthly', parentId: top.id });
  const memberIds = ['member', 'formerMember', 'deactivated'].map((each) => clients[each].user.id);
  const group = await admin.ok('POST', '/admin/groups', { name: 'Finance', memberIds });
  const onTop = { resourceType: 'folder', resourceId: top.id };
  await admin.ok('POST', '/admin/access', { groupId: group.id, ...onTop, accessLevel: 'execute' });
  await admin.ok('POST', `/admin/groups/${group.id}/members`, { remove: [memberIds[1]] });
  await grant(admin, clients.halfAuthor, 'folder', top.id, 'write');
  await grant(admin, clients.author, 'folder', top.id, 'write');
  await grant(admin, clients.author, 'data_source', 'default', 'read');
  const owner = await newUser(admin, { role: 'admin' });
  await owner.ok('POST', '/reports/auto-mail', autoMailFields({ mailTo: ['a@elsewhere.example'] }));
  await admin.ok('PUT', `/admin/users/${owner.user.id}`, { isActive: false });

  async function shared(type, record) {
    const items = [{ resourceType: type, resourceId: record.id }];
    await admin.ok('POST', '/folders/move', { folderId: folder.id, items });
    await grant(admin, clients.runOnly, type, record.id, 'execute', { runOnly: true });
    for (const level of ['read', 'write', 'execute'])
      await grant(admin, clients[level], type, record.id, level);
    await grant(admin, clients.deactivated, type, record.id, 'execute');
    return record;
  }
  async function mailWhere(matches, q = '') {
    const find = async () =>
      (await admin.list('/admin/outbox', { filter: { q } })).messages.find(matches);
    await expect.poll(find).toBeDefined();
    return find();
  }
  const newInstant = async (query?: string) =>
    shared('instant_report', await newReport(admin, query, query ? {} : WITH_CHOICE));
  const newAutoMail = async () =>
    shared('auto_mail', await admin.ok('POST', '/reports/auto-mail', autoMailFields(WITH_CHOICE)));
  const newAccount = () => admin.ok('POST', '/admin/users', userFields());
  const [instant, autoMail, user] = [await newInstant(), await newAutoMail(), await newAccount()];

  const rehearsals = new Map();
  async function rehearsalOf(caller: Caller) {
    if (!rehearsals.has(caller)) {
      const { status, body } = await clients[caller].post(
        `/reports/auto-mail/${autoMail.id}/rehearse`,
      );
      rehearsals.set(caller, status === 200 ? body : await rehearsalOf('admin'));
    }
    return rehearsals.get(caller);
  }

  // One for each caller who may end a wait, and one to spare.
  const waitCount = 6;
  const waits = { scheduleTime: clockIn(3), waitUntil: { query: 'SELECT 0', hours: 1 } };
  for (let made = 0; made < waitCount; made++)
    await shared('auto_mail', await admin.ok('POST', '/reports/auto-mail', autoMailFields(waits)));
  server.clock.advance(3 * 60_000);
  const waiting = () => admin.list('/reports/deliveries', { filter: { status: 'waiting' } });
  await until(async () => (await waiting()).total, waitCount);

  const resetTokens = [];
  async function mailedToken() {
    const { id, email } = await newAccount();
    await admin.ok('POST', `/admin/users/${id}/reset-link`);
    return /token=([\w-]+)/.exec((await mailWhere(({ to }) => to.includes(email), email)).text)[1];
  }

  const validationRules = [{ column: 'qty', type: 'dataType', value: 'integer' }];
  const uploadFields = {
    name: 'Stock',
    tableName: 'stock',
    columnMapping: { Qty: 'qty' },
    validationRules,
    restricted: true,
  };
  const upload = await shared(
    'master_upload',
    await admin.ok('POST', '/uploads', { ...uploadFields, createTable: true }),
  );
  const sourceFields = {
    name: 'Not running',
    url: `postgres://reader:secret@127.0.0.1:${await freePort()}/sales`,
  };

  const endless = await newInstant(
    'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n',
  );
  const cancelled = await execute.ok('POST', `/reports/instant/${endless.id}/execute`, MARCH);
  await execute.ok('POST', `/reports/executions/${cancelled.id}/cancel`);
  const delivery = await admin.ok('POST', `/reports/auto-mail/${autoMail.id}/run`);
  await expect
    .poll(async () => (await admin.ok('GET', `/reports/deliveries/${delivery.id}`)).status)
    .toBe('sent');

  const reviewed = await admin.ok('POST', '/folders', { name: 'Reviewed' });
  await grant(admin, { user } as Client, 'folder', reviewed.id, 'read');
  const reviewFields = { name: 'Q4', reviewerId: clients.read.user.id, folderId: reviewed.id };
  const newReview = () => clients.auditor.ok('POST', '/audit/reviews', reviewFields);
  const parameters = [{ name: 'me', type: 'text', from: 'user.username' }];
  const ownRows = await shared(
    'instant_report',
    await newReport(admin, 'SELECT 1 AS n, :me AS me', { parameters }),
  );

  return {
    reviewFields,
    newReview,
    review: await newReview(),
    ownRun: await runToEnd(execute, ownRows.id),
    folder,
    group,
    owner: owner.user,
    doomedFolder: await admin.ok('POST', '/folders', { name: 'Empty' }),
    doomedGroup: await admin.ok('POST', '/admin/groups', { name: 'Nobody' }),
    instant,
    autoMail,
    user,
    upload,
    uploadFields,
    sourceFields,
    cancelled,
    delivery,
    rehearsalOf,
    waitingDelivery: async () => (await waiting()).deliveries[0],
    newInstant,
    newAutoMail,
    credentials: { username: user.username, password: USER_PASSWORD },
    doomedUser: await newAccount(),
    doomedUpload: await shared('master_upload', await admin.ok('POST', '/uploads', uploadFields)),
    grant: await grant(admin, { user } as Client, 'instant_report', instant.id, 'read'),
    execution: await runToEnd(admin, instant.id),
    batch: await execute.ok('POST', `/uploads/${upload.id}/batches`, csvForm('Qty\n2\nfew\n')),
    message: await mailWhere(({ attachments }) => attachments.length > 0),
    backup: await admin.ok('POST', '/admin/backup'),
    source: await admin.ok('POST', '/admin/data-sources', sourceFields),
    calendar: await admin.ok('POST', '/admin/calendars', { name: 'Head office' }),
    destination: await admin.ok('POST', '/admin/destinations', { name: 'Share', type: 'folder' }),
    newSignIn: (caller: Caller) =>
      ['anonymous', 'deactivated'].includes(caller)
        ? clients[caller]
        : signIn(server.url, clients[caller].user.username, USER_PASSWORD),
    async newResetToken() {
      // Links are mailed once a second, so one is asked for each caller at a time.
      if (resetTokens.length === 0)
        resetTokens.push(...(await Promise.all(CALLERS.map(mailedToken))));
      return resetTokens.pop();
    },
  };
}

beforeAll(async () => {
  server = await startServer({
    env: { ADMIN_PASSWORD: USER_PASSWORD, EXPORT_DIR: temporaryFolder() },
  });
  const admin = await signIn(server.url, 'admin', USER_PASSWORD);
  clients = { anonymous: server.anonymous, admin } as typeof clients;
  for (const caller of CALLERS)
    clients[caller] ??= await newUser(admin, { isAuditor: caller === 'auditor' });
  await admin.ok('PUT', `/admin/users/${clients.deactivated.user.id}`, { isActive: false });
  document = await admin.ok('GET', '/openapi.json');
});
afterAll(() => server.stop());

function problemsWith(schema, value) {
  const validate =
    validators.get(schema) ?? ajv.compile({ ...schema, components: document.components });
  validators.set(schema, validate);
  return validate(value) ? null : validate.errors;
}

/** The request and the answer are as the document says, and the answer holds nothing undeclared. */
function expectAsDocumented(name: string, sent: unknown, answer: Answer) {
  const [method, path] = name.split(' ');
  const { responses, requestBody } = document.paths[path][method.toLowerCase()];
  const response =
    answer.status < 400 ? responses[answer.status] : document.components.responses.Error;
  const schema = response.content?.['application/json']?.schema;
  expect(answer.body === undefined, name).toBe(schema === undefined);
  if (schema) expect(problemsWith(schema, answer.body), name).toBeNull();
  if (answer.status >= 400) return;
  if (schema) expect(routeOf.get(name).answer.parse(answer.body), name).toEqual(answer.body);
  if (sent instanceof FormData)
    expect(requestBody.content['multipart/form-data'].schema.properties).toHaveProperty('file');
  else if (requestBody)
    expect(
      problemsWith(requestBody.content['application/json'].schema, sent ?? {}),
      name,
    ).toBeNull();
}

it('has every route in the table and in a valid OpenAPI 3.1 document', async () => {
  const documented = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(Object.keys(TABLE).sort()).toEqual([...routeOf.keys()].sort());
  expect(documented.sort()).toEqual([...routeOf.keys()].sort());
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
});

it.each(Object.entries(TABLE))('%s', async (name, [rule, success, prepare]) => {
  world ??= await buildWorld();
  const [method, path] = name
    .replace(/\{(section|mail)\}/, '0')
    .replace('{name}', 'region')
    .split(' ');
  const statuses = {};
  for (const caller of CALLERS) {
    const { id, query = '', body, as = clients[caller] } = (await prepare?.(world, caller)) ?? {};
    const answer = await as.send(method, path.replace('{id}', id) + query, body);
    statuses[caller] = answer.status;
    if (answer.status < 400 && answer.status !== success) continue;
    expectAsDocumented(name, body, answer);
  }
  expect(statuses).toEqual(expectedOf(rule, success));
});

it('keeps a run of own rows to whoever ran it, on every route of an execution', async () => {
  world ??= await buildWorld();
  const names = Object.keys(TABLE).filter((name) => name.includes('/executions/{id}'));
  expect(names.length).toBeGreaterThan(5);
  for (const name of names) {
    const [method, path] = name
      .replace('{section}', '0')
      .replace('{id}', world.ownRun.id)
      .split(' ');
    const { query = '' } = await TABLE[name][2](world, 'admin');
    const statuses = {};
    for (const caller of CALLERS)
      statuses[caller] = (await clients[caller].send(method, path + query)).status;
    // It has ended, and so cannot be cancelled.
    expect(statuses, name).toEqual(expectedOf('ownRun', method === 'GET' ? 200 : 409));
  }
});

it('asks who is calling before it reads the body', async () => {
  for (const [name, [rule]] of Object.entries(TABLE)) {
    const [method, path] = name.split(' ');
    if (rule === 'anyone' || method === 'GET') continue;
    const send = async ({ token }: Client) =>
      (
        await fetch(server.url + path.replace('{id}', 'x'), {
          method,
          body: '{',
          headers: { authorization: `Bearer ${token}` },
        })
      ).status;
    expect(await send(clients.anonymous), name).toBe(401);
    if (rule !== 'signedIn') expect([403, 404], name).toContain(await send(clients.noGrant));
  }
});

it('answers odd ids, filters and bodies with a 4xx, never a fault', async () => {
  const ids = ['%24all', '..%2F..%2Fx', '%00', '%E0%A4%A', '__proto__', 'x'.repeat(3000)];
  const bodies = [
    [],
    {
      name: { $gt: '' },
      query: ['x'],
      version: 'one',
      startDate: 5,
      parameters: 'x',
      columnMapping: 7,
    },
  ];
  for (const [name, [, , prepare]] of Object.entries(TABLE)) {
    const [method, path] = name.replace('{name}', 'region').split(' ');
    for (const id of path.includes('{id}') ? ids : []) {
      expect([400, 404], `${name} ${id}`).toContain(
        (await clients.admin.send(method, path.replace('{id}', id))).status,
      );
    }
    if (method === 'DELETE' || path.endsWith('logout')) continue;
    const target = path.replace('{id}', (await prepare?.(world, 'admin'))?.id);
    for (const body of method === 'GET' ? [undefined] : bodies) {
      const { status } = await clients.admin.send(
        method,
        `${target}?filter={"q":{"$ne":1}}&range=[-1]&format=x&at=soon`,
        body,
      );
      expect(status, name).toBeLessThan(500);
    }
  }
});
