import assert from 'node:assert/strict';
import { USER_PASSWORD, userFields } from '../../tests/harness/client.ts';
import type { History } from './history.ts';
import type { Site } from './site.ts';

export type Group =
  'Lists' | 'Commands' | 'Sign-in' | 'Access as of a date' | 'Access as of a new date';

export interface Request {
  group: Group;
  name: string;
  send(): Promise<unknown>;
}

type Listing = [name: string, path: string, filter?: object, query?: object];

/** The size of the UI's pages. */
const PAGE = [0, 24];

const FOR_EVERYONE: Listing[] = [
  ['instant reports', '/reports/instant'],
  ['auto-mail reports', '/reports/auto-mail'],
  ['executions', '/reports/executions'],
  ['completed executions', '/reports/executions', { status: 'completed' }],
  ['deliveries', '/reports/deliveries'],
  ['sent deliveries', '/reports/deliveries', { status: 'sent' }],
  ['folders', '/folders'],
  ['uploads', '/uploads'],
  ['batches', '/uploads/batches'],
];
const FOR_ADMINS: Listing[] = [
  ['users', '/admin/users'],
  ['groups', '/admin/groups'],
  ['grants', '/admin/access'],
  ['audit feed', '/audit/events'],
  ['audit feed of sign-ins', '/audit/events', { type: 'UserSignedIn' }],
  ['audit feed of one actor', '/audit/events', { actorId: 'USR0003' }],
  ['evidence', '/audit/evidence'],
];

function inFolder({ forEveryone }: History): Listing {
  return ["a folder's reports", '/reports/instant', { folderId: forEveryone.subfolderId }];
}

function ofHistory({ forEveryone, instantAt }: History): Listing[] {
  const report = { resourceType: 'instant_report', resourceId: forEveryone.reportId };
  return [
    ['audit feed of the last twelfth', '/audit/events', { from: instantAt(11 / 12) }],
    ["a report's grants", '/admin/shares', {}, report],
    ["a report's people", '/admin/shares/people', {}, report],
    ['changes in access', '/audit/access-changes'],
  ];
}

function lists(site: Site, who: 'admin' | 'user', listings: Listing[]): Request[] {
  const pages = listings.map(([name, path, filter = {}, query]): Request => {
    const send = async (): Promise<void> =>
      assert.ok((await site[who].list(path, { ...query, filter, range: PAGE })).total > 0, name);
    return { group: 'Lists', name: `${name} (${who})`, send };
  });
  const send = (): Promise<unknown> => site[who].ok('GET', '/dashboard');
  return [...pages, { group: 'Lists', name: `dashboard (${who})`, send }];
}

/** Each round undoes its own additions. It revokes, and grants again, a grant of the history's. */
async function commands({ admin }: Site): Promise<Request[]> {
  const oldest = {
    filter: { resourceType: 'instant_report' },
    range: [50, 149],
    sort: ['grantedAt', 'ASC'],
  };
  const { grants } = await admin.list('/admin/access', oldest);
  const made = { report: '', user: '', grant: grants[0] };
  const steps: Record<string, () => Promise<unknown>> = {
    async 'create a report'() {
      const fields = { name: 'New', query: 'SELECT 1' };
      made.report = (await admin.ok('POST', '/reports/instant', fields)).id;
    },
    'edit a report': () => admin.ok('PUT', `/reports/instant/${made.report}`, { name: 'Newer' }),
    'delete a report': () => admin.ok('DELETE', `/reports/instant/${made.report}`),
    async 'create a user'() {
      made.user = (await admin.ok('POST', '/admin/users', userFields())).id;
    },
    'edit a user': () => admin.ok('PUT', `/admin/users/${made.user}`, { firstName: 'Renamed' }),
    'delete a user': () => admin.ok('DELETE', `/admin/users/${made.user}`),
    'revoke access'() {
      made.grant = grants.pop();
      return admin.ok('DELETE', `/admin/access/${made.grant.id}`);
    },
    'grant access': () => admin.ok('POST', '/admin/access', made.grant),
  };
  return Object.entries(steps).map(([name, send]) => ({ group: 'Commands', name, send }));
}

/** Each question is asked of one date in every round, and of a date that no round has asked of. */
function accessAsOf({ admin, user, history }: Site): Request[] {
  const { instantAt, forEveryone } = history;
  const listings: Listing[] = [
    ["everyone's access", '/audit/access'],
    ["one user's access", '/audit/access', { userId: user.user.id }],
    ["access to everyone's report", '/audit/access', { resourceId: forEveryone.reportId }],
    ['the accounts', '/audit/users'],
  ];
  return listings.flatMap(([name, path, filter = {}]): Request[] => {
    const ask = async (at: string): Promise<void> =>
      assert.ok((await admin.list(path, { at, filter, range: PAGE })).total > 0, name);
    let round = 0;
    return [
      { group: 'Access as of a date', name, send: () => ask(instantAt(0.5)) },
      {
        group: 'Access as of a new date',
        name: `${name}, new date`,
        send: () => ask(instantAt(0.55 + ++round / 100)),
      },
    ];
  });
}

/** One round. Its writes come first, so that no read is of a store that has stood still. */
export async function requestsTo(site: Site): Promise<Request[]> {
  const { server, user, history } = site;
  const forEveryone = [...FOR_EVERYONE, inFolder(history)];
  const signIn = (): Promise<unknown> => server.anonymous.signIn(user.user.username, USER_PASSWORD);
  return [
    { group: 'Sign-in', name: 'sign in', send: signIn },
    ...(await commands(site)),
    ...lists(site, 'admin', [...FOR_ADMINS, ...ofHistory(history), ...forEveryone]),
    ...lists(site, 'user', forEveryone),
    ...accessAsOf(site),
  ];
}
