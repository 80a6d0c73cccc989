import assert from 'node:assert/strict';
import { CHECKPOINT as BUS } from '../../adapters/bus/log.ts';
import { openPorts } from '../../cli/ports.ts';
import { parseSettings } from '../../cli/settings.ts';
import { userIdOf } from '../../contracts/users.ts';
import { systemClock } from '../../core/clock/clock.ts';
import { RELAY } from '../../projections/relay.ts';
import { type Client, signIn, USER_PASSWORD } from '../../tests/harness/client.ts';
import { almanac, type ServerProcess, spawnServer } from '../../tests/harness/process.ts';
import { ADMIN_PASSWORD, type Env, SECRET_KEY } from '../../tests/harness/server.ts';
import { timed } from '../timing.ts';
import type { History } from './history.ts';

/** A running installation with a history. */
export interface Site {
  history: History;
  server: ServerProcess;
  admin: Client;
  /** One of the first to be hired, with six grants and three groups like everyone. */
  user: Client;
  rebuildMs: number;
}

async function succeed(args: string[], env: Env): Promise<string> {
  const { code, output } = await almanac(args, { ...env, SECRET_KEY });
  assert.equal(code, 0, output);
  return output;
}

/** A server that had lived through the history would have woken the mailers for all of it. */
async function markRelayed(env: Env): Promise<void> {
  const onServices = env.EVENTSTORE_URL !== undefined;
  const settings = parseSettings({ ...env, SECRET_KEY });
  const ports = await openPorts(
    { settings, demo: false, dataDir: env.DATA_DIR ?? '', onServices },
    systemClock,
  );
  await ports.state.advanceCheckpoint(onServices ? RELAY : BUS, await ports.log.end());
  await ports.close();
}

/** Builds the read models of stores that hold only the history, starts a server and signs in. */
export async function openSite(history: History, env: Env): Promise<Site> {
  const rebuildMs = await timed(async () =>
    assert.match(await succeed(['rebuild'], env), new RegExp(`from ${history.events} events`)),
  );
  await markRelayed(env);
  const server = await spawnServer({ env });
  const token = /token=([\w-]+)/.exec(await succeed(['reset-password', 'admin'], env))?.[1];
  await server.anonymous.ok('POST', '/auth/reset-password', { token, password: ADMIN_PASSWORD });
  const admin = await server.admin();
  const { username } = await admin.ok('PUT', `/admin/users/${userIdOf(2)}`, {
    password: USER_PASSWORD,
  });
  const user = await signIn(server.url, username, USER_PASSWORD);
  return { history, server, admin, user, rebuildMs };
}

/** The lists' totals must be those of the history, and of the two sign-ins that opened the site. */
export async function checkTotals({ admin, history }: Site, signInsSince: number): Promise<void> {
  const totalOf = async (path: string, filter = {}): Promise<number> =>
    (await admin.list(path, { filter, range: [0, 0] })).total;
  assert.deepEqual(
    {
      users: await totalOf('/admin/users'),
      groups: await totalOf('/admin/groups'),
      reports: (await totalOf('/reports/instant')) + (await totalOf('/reports/auto-mail')),
      grants: await totalOf('/admin/access'),
      executions: await totalOf('/reports/executions'),
      completed: await totalOf('/reports/executions', { status: 'completed' }),
      batches: await totalOf('/uploads/batches'),
      signIns: (await totalOf('/audit/events', { type: 'UserSignedIn' })) - 2 - signInsSince,
    },
    { users: history.users, groups: history.groups, reports: history.reports, ...history.tally },
  );
}
