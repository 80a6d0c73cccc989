import { randomUUID } from 'node:crypto';
import { type Client, userFields } from './harness/client.ts';
import { autoMailFields } from './harness/mail.ts';
import { MARCH } from './harness/reports.ts';
import type { Caller, RuleName } from './routes.callers.ts';

export interface Call {
  id?: string;
  query?: string;
  body?: unknown;
  /** In place of the caller's usual sign-in, for a call that ends it. */
  as?: Client;
}

/** `world` is built in routes.test.ts. Its `new…` functions make something that a call may use up. */
type Prepare = (world: any, caller: Caller) => Call | Promise<Call>;
type Row = [rule: RuleName, success: number, prepare?: Prepare];

export function csvForm(text: string): FormData {
  const form = new FormData();
  form.set('file', new Blob([text]), 'rows.csv');
  return form;
}

const on =
  (name: string, more: Call = {}): Prepare =>
  (world) => ({ id: world[name].id, ...more });
const onNew =
  (maker: string): Prepare =>
  async (world) => ({ id: (await world[maker]()).id });
const sending =
  (body: () => unknown): Prepare =>
  () => ({ body: body() });

function reportRows(
  path: string,
  name: string,
  maker: string,
  fields: () => object,
): Record<string, Row> {
  return {
    [`GET ${path}`]: ['signedIn', 200],
    [`POST ${path}`]: [
      'authors',
      201,
      (world) => ({ body: { ...fields(), folderId: world.folder.id } }),
    ],
    [`GET ${path}/{id}`]: ['read', 200, on(name)],
    [`PUT ${path}/{id}`]: [
      'write',
      200,
      (world, caller) => ({ id: world[name].id, body: { name: `By ${caller}` } }),
    ],
    [`DELETE ${path}/{id}`]: ['write', 200, onNew(maker)],
    [`GET ${path}/{id}/versions`]: ['read', 200, on(name)],
    [`GET ${path}/{id}/schema`]: ['write', 200, on(name)],
    [`GET ${path}/{id}/choices/{name}`]: ['execute', 200, on(name, { query: '?q=we' })],
    [`POST ${path}/{id}/choices/{name}`]: ['execute', 200, on(name, { body: { q: 'we' } })],
  };
}

const named = () => ({ name: randomUUID() });
const sharing: Prepare = (world) => ({
  query: `?resourceType=folder&resourceId=${world.folder.id}`,
});

const onRehearsal: Prepare = async (world, caller) => ({
  id: (await world.rehearsalOf(caller)).id,
});

const CHART = `?chart=${JSON.stringify({ type: 'bar', x: 'n', y: ['n'] })}`;

export const TABLE: Record<string, Row> = {
  'GET /healthz': ['anyone', 200],
  'GET /readyz': ['anyone', 200],
  'GET /metrics': ['admins', 200],
  'GET /api/config': ['anyone', 200],
  'GET /api/openapi.json': ['anyone', 200],

  'POST /api/auth/login': ['anyone', 200, (world) => ({ body: world.credentials })],
  'POST /api/auth/register': ['anyone', 201, sending(userFields)],
  'POST /api/auth/forgot-password': ['anyone', 202, sending(() => ({ email: userFields().email }))],
  'POST /api/auth/reset-password/check': [
    'anyone',
    204,
    async (world) => ({ body: { token: await world.newResetToken() } }),
  ],
  'POST /api/auth/reset-password': [
    'anyone',
    204,
    async (world) => ({ body: { token: await world.newResetToken(), password: 'a-new-one' } }),
  ],
  'GET /api/auth/verify': ['signedIn', 200],
  'POST /api/auth/logout': [
    'signedIn',
    204,
    async (world, caller) => ({ as: await world.newSignIn(caller) }),
  ],
  'POST /api/auth/change-password': [
    'signedIn',
    204,
    (world) => ({
      body: { currentPassword: world.credentials.password, password: world.credentials.password },
    }),
  ],
  'POST /api/tickets': ['signedIn', 201, sending(() => ({ path: '/api/admin/users' }))],

  'GET /api/admin/users': ['admins', 200],
  'POST /api/admin/users': ['admins', 201, sending(userFields)],
  'GET /api/admin/attributes': ['admins', 200],
  'GET /api/admin/user-stats': ['admins', 200],
  'GET /api/admin/users/{id}': ['admins', 200, on('user')],
  'PUT /api/admin/users/{id}': ['admins', 200, on('user', { body: { firstName: 'Edited' } })],
  'DELETE /api/admin/users/{id}': ['admins', 200, on('doomedUser')],
  'POST /api/admin/users/{id}/unlock': ['admins', 200, on('user')],
  'POST /api/admin/users/{id}/reset-link': ['admins', 202, on('user')],

  'GET /api/admin/users/{id}/reports': ['admins', 200, on('owner')],
  'GET /api/admin/leavers': ['admins', 200],
  'POST /api/admin/users/{id}/hand-over': [
    'admins',
    200,
    (world) => ({ id: world.owner.id, body: { toUserId: world.user.id } }),
  ],

  'GET /api/admin/groups': ['admins', 200],
  'POST /api/admin/groups': ['admins', 201, sending(named)],
  'GET /api/admin/groups/{id}': ['admins', 200, on('group')],
  'PUT /api/admin/groups/{id}': ['admins', 200, on('group', { body: named() })],
  'POST /api/admin/groups/{id}/members': [
    'admins',
    200,
    (world) => ({ id: world.group.id, body: { add: [world.user.id] } }),
  ],
  'DELETE /api/admin/groups/{id}': ['admins', 200, on('doomedGroup')],

  'GET /api/folders': ['signedIn', 200],
  'POST /api/folders': ['admins', 201, sending(named)],
  'GET /api/folders/{id}': ['read', 200, on('folder')],
  'PUT /api/folders/{id}': ['admins', 200, on('folder', { body: named() })],
  'DELETE /api/folders/{id}': ['admins', 200, on('doomedFolder')],
  'POST /api/folders/move': [
    'admins',
    200,
    ({ folder, instant }) => ({
      body: {
        folderId: folder.id,
        items: [{ resourceType: 'instant_report', resourceId: instant.id }],
      },
    }),
  ],
  'PUT /api/favourites/{id}': ['read', 200, on('instant')],
  'DELETE /api/favourites/{id}': ['read', 200, on('upload')],
  'GET /api/authoring': ['signedIn', 200],
  'GET /api/authoring/data-sources/{id}/schema': ['authors', 200, () => ({ id: 'default' })],

  'GET /api/admin/shares': ['admins', 200, sharing],
  'GET /api/admin/shares/people': ['admins', 200, sharing],
  'POST /api/admin/shares': [
    'admins',
    201,
    ({ user, folder }) => ({
      body: {
        userIds: [user.id],
        resourceType: 'folder',
        resourceId: folder.id,
        accessLevel: 'read',
      },
    }),
  ],
  'GET /api/admin/access': ['admins', 200],
  'POST /api/admin/access': [
    'admins',
    201,
    (world) => ({
      body: {
        userId: world.user.id,
        resourceType: 'auto_mail',
        resourceId: world.autoMail.id,
        accessLevel: 'read',
      },
    }),
  ],
  'GET /api/admin/access-stats': ['admins', 200],
  'GET /api/admin/access/{id}': ['admins', 200, on('grant')],
  'DELETE /api/admin/access/{id}': ['admins', 200, on('grant')],

  ...reportRows('/api/reports/instant', 'instant', 'newInstant', () => ({
    name: 'New',
    query: 'SELECT 1',
  })),
  'POST /api/reports/preview': [
    'editors',
    200,
    (world) => ({ body: { query: 'SELECT 1', reportId: world.instant.id } }),
  ],
  'POST /api/reports/document-preview': [
    'editors',
    200,
    (world) => ({
      body: {
        kind: 'instant_report',
        reportId: world.instant.id,
        report: { query: 'SELECT 1' },
        view: 'screen',
        runKey: 'a',
      },
    }),
  ],
  'POST /api/reports/instant/{id}/execute': ['execute', 202, on('instant', { body: MARCH })],
  'GET /api/reports/instant/{id}/own-rows': ['execute', 200, on('instant')],
  'GET /api/reports/executions': ['signedIn', 200],
  'GET /api/reports/executions/{id}': ['read', 200, on('execution')],
  'GET /api/reports/executions/{id}/rows': ['read', 200, on('execution')],
  'GET /api/reports/executions/{id}/sections/{section}': ['read', 200, on('execution')],
  'GET /api/reports/executions/{id}/sections/{section}/chart': [
    'read',
    200,
    on('execution', { query: CHART }),
  ],
  'GET /api/reports/executions/{id}/download': [
    'read',
    200,
    on('execution', { query: '?format=xlsx' }),
  ],
  'POST /api/reports/executions/{id}/cancel': ['starter', 202, on('cancelled')],

  ...reportRows('/api/reports/auto-mail', 'autoMail', 'newAutoMail', autoMailFields),
  'POST /api/reports/auto-mail/{id}/pause': ['write', 200, onNew('newAutoMail')],
  'POST /api/reports/auto-mail/{id}/activate': ['write', 200, on('autoMail')],
  'POST /api/reports/auto-mail/{id}/run': ['execute', 202, on('autoMail')],
  'POST /api/reports/auto-mail/{id}/test': ['execute', 202, on('autoMail')],
  'POST /api/reports/auto-mail/{id}/audience': ['execute', 200, on('autoMail')],
  'POST /api/reports/auto-mail/{id}/rehearse': ['execute', 200, on('autoMail')],
  'GET /api/reports/rehearsals/{id}/mails': ['rehearser', 200, onRehearsal],
  'GET /api/reports/rehearsals/{id}/mails/{mail}': ['rehearser', 200, onRehearsal],
  'GET /api/reports/rehearsals/{id}/mails/{mail}/download': ['rehearser', 200, onRehearsal],
  'GET /api/reports/rehearsals/{id}/unmatched': ['rehearser', 200, onRehearsal],
  'GET /api/reports/rehearsals/{id}/unmatched/download': ['rehearser', 200, onRehearsal],
  'POST /api/reports/auto-mail/remove-recipient': [
    'admins',
    200,
    sending(() => ({ address: 'nobody@example.com' })),
  ],
  'POST /api/reports/schedule-preview': ['signedIn', 200, sending(() => ({ schedule: 'Weekly' }))],
  'GET /api/reports/deliveries': ['signedIn', 200],
  'GET /api/reports/deliveries/{id}': ['read', 200, on('delivery')],
  'GET /api/reports/deliveries/{id}/rows': ['read', 200, on('delivery')],
  'GET /api/reports/deliveries/{id}/sections/{section}': ['read', 200, on('delivery')],
  'GET /api/reports/deliveries/{id}/sections/{section}/chart': [
    'read',
    200,
    on('delivery', { query: CHART }),
  ],
  'GET /api/reports/deliveries/{id}/download': ['read', 200, on('delivery')],
  'GET /api/reports/deliveries/{id}/recipients': ['read', 200, on('delivery')],
  'GET /api/reports/deliveries/{id}/unmatched': ['read', 200, on('delivery')],
  'GET /api/reports/deliveries/{id}/unmatched/download': ['read', 200, on('delivery')],
  'POST /api/reports/deliveries/{id}/audience': ['execute', 409, on('delivery')],
  'POST /api/reports/deliveries/{id}/send-now': ['execute', 202, onNew('waitingDelivery')],
  'GET /api/reports/deliveries/{id}/resend': ['execute', 200, on('delivery')],
  'POST /api/reports/deliveries/{id}/resend': ['execute', 202, on('delivery')],

  'GET /api/uploads': ['signedIn', 200],
  'POST /api/uploads': ['admins', 201, (world) => ({ body: world.uploadFields })],
  'POST /api/uploads/proposal': ['admins', 200, sending(() => csvForm('Qty\n1\n'))],
  'GET /api/uploads/{id}': ['read', 200, on('upload')],
  'PUT /api/uploads/{id}': [
    'readersButOnlyAdmins',
    200,
    on('upload', { body: { name: 'Edited' } }),
  ],
  'DELETE /api/uploads/{id}': ['readersButOnlyAdmins', 200, on('doomedUpload')],
  'GET /api/uploads/{id}/template': ['read', 200, on('upload', { query: '?format=csv' })],
  'GET /samples/{id}': ['read', 200, () => ({ id: 'stock_template.xlsx' })],
  'POST /api/uploads/{id}/batches': [
    'upload',
    201,
    (world) => ({ id: world.upload.id, body: csvForm('Qty\n1\nmany\n') }),
  ],
  'GET /api/uploads/batches': ['signedIn', 200],
  'GET /api/uploads/batches/{id}': ['uploader', 200, on('batch')],
  'GET /api/uploads/batches/{id}/rows': ['uploader', 200, on('batch')],
  'GET /api/uploads/batches/{id}/rejected': ['uploader', 200, on('batch')],
  'GET /api/uploads/batches/{id}/file': ['uploader', 200, on('batch')],

  'GET /api/audit/events': ['auditors', 200],
  'GET /api/audit/subjects': ['auditors', 200],
  'GET /api/audit/access': ['auditors', 200],
  'GET /api/audit/users': ['auditors', 200],
  'GET /api/audit/access-changes': [
    'auditors',
    200,
    () => ({ query: `?from=2020-01-01T00:00:00Z&to=${new Date().toISOString()}` }),
  ],
  'GET /api/audit/evidence': ['auditors', 200],
  'POST /api/audit/seals': ['auditors', 201],
  'GET /api/audit/seals': ['auditors', 200],
  'POST /api/audit/verify': ['auditors', 200],

  'GET /api/audit/reviews': ['reviewList', 200],
  'GET /api/audit/reviews/assigned': ['signedIn', 200],
  'GET /api/audit/reviews/reviewers': ['auditors', 200],
  'GET /api/audit/reviews/folders': ['auditors', 200],
  'POST /api/audit/reviews': ['auditors', 201, (world) => ({ body: world.reviewFields })],
  'GET /api/audit/reviews/{id}': ['reviewReaders', 200, on('review')],
  'GET /api/audit/reviews/{id}/items': ['reviewReaders', 200, on('review')],
  'PUT /api/audit/reviews/{id}': ['reviewOpeners', 200, on('review', { body: named() })],
  'DELETE /api/audit/reviews/{id}': ['reviewOpeners', 200, onNew('newReview')],
  'POST /api/audit/reviews/{id}/decisions': [
    'reviewer',
    200,
    ({ review }) => ({ id: review.id, body: { itemId: review.items[0].id, decision: 'revoke' } }),
  ],
  'POST /api/audit/reviews/{id}/decisions/bulk': [
    'reviewer',
    200,
    ({ review }) => ({
      id: review.id,
      body: { items: [{ itemId: review.items[0].id }], decision: 'keep' },
    }),
  ],
  'POST /api/audit/reviews/{id}/sign': ['reviewer', 200, on('review')],
  'GET /api/audit/reviews/{id}/download': [
    'reviewReaders',
    200,
    on('review', { query: '?format=xlsx' }),
  ],

  'GET /api/dashboard': ['signedIn', 200],
  'GET /api/admin/dashboard-stats': ['admins', 200],
  'GET /api/admin/database-stats': ['admins', 200],
  'GET /api/admin/system-health': ['admins', 200],
  'GET /api/admin/recent-activity': ['admins', 200],
  'GET /api/admin/logs': ['admins', 200],
  'POST /api/admin/cleanup-logs': ['admins', 200],
  'GET /api/admin/performance-report': ['admins', 200],
  'POST /api/admin/test-mail': ['admins', 200],
  'GET /api/admin/outbox': ['admins', 200],
  'GET /api/admin/outbox/{id}': ['admins', 200, on('message')],
  'GET /api/admin/outbox/{id}/attachment': [
    'admins',
    200,
    (world) => ({
      id: world.message.id,
      query: new URL(world.message.attachments[0].downloadUrl, 'http://localhost').search,
    }),
  ],

  'GET /api/admin/branding': ['admins', 200],
  'PUT /api/admin/branding': ['admins', 200, () => ({ body: { companyName: 'Acme' } })],

  'POST /api/admin/backup': ['admins', 201],
  'GET /api/admin/backups': ['admins', 200],
  'GET /api/admin/backups/{id}': ['admins', 200, on('backup')],
  'GET /api/admin/backups/{id}/download': ['admins', 200, on('backup')],
  'DELETE /api/admin/backups/{id}': ['admins', 200, on('backup')],

  'GET /api/calendars': ['signedIn', 200],
  'GET /api/admin/calendars': ['admins', 200],
  'POST /api/admin/calendars': ['admins', 201, sending(named)],
  'GET /api/admin/calendars/countries': ['admins', 200],
  'GET /api/admin/calendars/countries/{id}/regions': ['admins', 200, () => ({ id: 'DE' })],
  'POST /api/admin/calendars/preview': [
    'admins',
    200,
    sending(() => ({ country: 'DE', year: 2026 })),
  ],
  'GET /api/admin/calendars/{id}': ['admins', 200, on('calendar')],
  'PUT /api/admin/calendars/{id}': ['admins', 200, on('calendar', { body: { weekend: [5, 6] } })],
  'DELETE /api/admin/calendars/{id}': ['admins', 200, on('calendar')],

  'GET /api/admin/destinations': ['admins', 200],
  'POST /api/admin/destinations': [
    'admins',
    201,
    sending(() => ({ ...named(), type: 'folder', path: 'new' })),
  ],
  'GET /api/admin/destinations/options': ['admins', 200],
  'POST /api/admin/destinations/{id}/test': ['admins', 200, on('destination')],
  'GET /api/admin/destinations/{id}': ['admins', 200, on('destination')],
  'PUT /api/admin/destinations/{id}': ['admins', 200, on('destination', { body: named() })],
  'DELETE /api/admin/destinations/{id}': ['admins', 200, on('destination')],

  'GET /api/admin/data-sources': ['admins', 200],
  'POST /api/admin/data-sources': ['admins', 201, (world) => ({ body: world.sourceFields })],
  'GET /api/admin/data-sources/{id}': ['admins', 200, on('source')],
  'PUT /api/admin/data-sources/{id}': ['admins', 200, on('source', { body: { name: 'Edited' } })],
  'DELETE /api/admin/data-sources/{id}': ['admins', 200, on('source')],
  'POST /api/admin/data-sources/{id}/test': ['admins', 200, () => ({ id: 'default' })],
  'GET /api/admin/data-sources/{id}/sql-writers': ['admins', 200, () => ({ id: 'default' })],
  'GET /api/admin/data-sources/{id}/schema': ['admins', 200, () => ({ id: 'default' })],
};
