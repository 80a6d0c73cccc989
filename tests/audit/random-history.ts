import fc from 'fast-check';
import { type Client, signIn, USER_PASSWORD, userFields } from '../harness/client.ts';
import { autoMailFields } from '../harness/mail.ts';
import { until } from '../harness/wait.ts';

/** What the live API allowed at an instant. */
export interface Sighting {
  at: string;
  allowed: string[];
  accounts: string[];
}

const PATHS = {
  instant_report: '/reports/instant',
  auto_mail: '/reports/auto-mail',
  master_upload: '/uploads',
};
const LEVELS = ['read', 'write', 'execute'];
const ADDRESSES = [0, 1, 2, 3].map((number) => `person${number}@example.com`);
const SHORT_LIFE_MS = 400;

const STEPS = {
  grant: 8,
  grantBriefly: 2,
  revoke: 2,
  switchActive: 2,
  switchRole: 2,
  switchAuditor: 1,
  renameUser: 1,
  replaceUser: 1,
  switchResource: 3,
  editResource: 2,
  replaceResource: 1,
};

/** An access as the live API shows it, where `write` on an upload is no more than `read`. */
export function accessLine(username, type, id, name, level, isActive): string {
  const shown = type === 'master_upload' && level === 'write' ? 'read' : level;
  return [username, type, id, name, shown, isActive].join(' ');
}

export const accountLine = ({ id, username, role, isActive, isAuditor }) =>
  [id, username, role, isActive, isAuditor].join(' ');

/** Plays random steps through the API, and after each asks it, as every user, what they may do. */
export async function playHistory(
  admin: Client,
  seed: number,
  length: number,
): Promise<Sighting[]> {
  const expiries: string[] = [];
  let made = 0;

  async function addUser(place: number) {
    const fields = userFields({ username: `person${place}-${made++}`, email: ADDRESSES[place] });
    const account = await admin.ok('POST', '/admin/users', fields);
    return { account, client: await signIn(admin.url, account.username, USER_PASSWORD) };
  }

  async function addResource(type: string) {
    const name = `Resource${made++}`;
    const fields = {
      instant_report: { name, query: 'SELECT 1' },
      auto_mail: autoMailFields({ name, mailTo: [ADDRESSES[0]] }),
      master_upload: { name, tableName: `t${made}`, columnMapping: { A: 'a' }, createTable: true },
    };
    return { type, record: await admin.ok('POST', PATHS[type], fields[type]) };
  }

  const people = [await addUser(0), await addUser(1), await addUser(2)];
  const resources = [];
  for (const type of [...Object.keys(PATHS), 'master_upload'])
    resources.push(await addResource(type));

  async function take(step: string, [first, second, third]: number[]) {
    const person = people[first % people.length];
    const resource = resources[second % resources.length];
    const { account } = person;
    const { type, record } = resource;
    const editUser = async (fields) =>
      (person.account = await admin.ok('PUT', `/admin/users/${account.id}`, fields));
    const edit = async (fields) =>
      (resource.record = await admin.ok('PUT', `${PATHS[type]}/${record.id}`, fields));
    // A grant to an admin is refused, which is as good a step as any.
    const grant = (expiresAt: string | null) =>
      admin.post('/admin/access', {
        userId: account.id,
        resourceType: type,
        resourceId: record.id,
        accessLevel: LEVELS[third % 3],
        expiresAt,
      });

    switch (step) {
      case 'grant':
        return grant(null);
      case 'grantBriefly':
        expiries.push(new Date(Date.now() + SHORT_LIFE_MS).toISOString());
        return grant(expiries.at(-1));
      case 'revoke': {
        const { grants } = await admin.list('/admin/access');
        return (
          grants.length > 0 &&
          admin.ok('DELETE', `/admin/access/${grants[third % grants.length].id}`)
        );
      }
      case 'switchActive':
        await editUser({ isActive: !account.isActive });
        if (!account.isActive)
          person.client = await signIn(admin.url, account.username, USER_PASSWORD);
        return;
      case 'switchRole':
        return editUser({ role: account.role === 'admin' ? 'user' : 'admin' });
      case 'switchAuditor':
        return editUser({ isAuditor: !account.isAuditor });
      case 'renameUser':
        return editUser({ username: `renamed${made++}` });
      case 'replaceUser':
        await admin.ok('DELETE', `/admin/users/${account.id}`);
        return Object.assign(person, await addUser(first % people.length));
      case 'switchResource':
        return edit(
          type === 'master_upload'
            ? { restricted: !record.restricted, isActive: third % 2 === 0 }
            : { isActive: !record.isActive },
        );
      case 'editResource':
        return edit({
          name: `Resource${made++}`,
          mailCc: [ADDRESSES[first % 4]],
          mailBcc: [ADDRESSES[third % 4]],
        });
      default:
        await admin.ok('DELETE', `${PATHS[type]}/${record.id}`);
        return Object.assign(resource, await addResource(type));
    }
  }

  async function allowedTo({ account, client }): Promise<string[]> {
    const lists = Object.entries(PATHS).map(async ([type, path]) => {
      const { status, body } = await client.get(path);
      if (status === 401) return [];
      return (body.reports ?? body.uploads).map(({ id, name, can, isActive }) =>
        accessLine(
          account.username,
          type,
          id,
          name,
          can.execute ? 'execute' : can.write ? 'write' : 'read',
          isActive,
        ),
      );
    });
    return (await Promise.all(lists)).flat();
  }

  function mailed(): string[] {
    const { record } = resources.find(({ type }) => type === 'auto_mail');
    const addresses = new Set([...record.mailTo, ...record.mailCc, ...record.mailBcc]);
    return [...(record.isActive ? addresses : [])].map((address) =>
      accessLine(address, 'auto_mail', record.id, record.name, 'read', true),
    );
  }

  async function look(): Promise<Sighting> {
    const at = new Date().toISOString();
    const everyone = [{ account: admin.user, client: admin }, ...people];
    const allowed = (await Promise.all(everyone.map(allowedTo))).flat();
    const end = new Date().toISOString();
    // Neither an expiry nor the next step may share the time that looking took.
    if (end === at || expiries.some((expiry) => at < expiry && expiry <= end)) return look();
    return {
      at,
      allowed: [...allowed, ...mailed()].sort(),
      accounts: everyone.map(({ account }) => accountLine(account)).sort(),
    };
  }

  const step = fc.oneof(
    ...Object.entries(STEPS).map(([name, weight]) => ({ weight, arbitrary: fc.constant(name) })),
  );
  const choices = fc.array(fc.nat(11), { minLength: 3, maxLength: 3 });
  const sightings = [await look()];
  for (const [name, chosen] of fc.sample(fc.tuple(step, choices), {
    seed,
    numRuns: length,
    unbiased: true,
  })) {
    await take(name, chosen);
    sightings.push(await look());
  }
  await until(async () => expiries.every((expiry) => expiry < new Date().toISOString()), true);
  return [...sightings, await look()];
}
