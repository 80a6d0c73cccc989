// A small company, and the steps by which its admin changes who may do what.
import { type Client, signIn, USER_PASSWORD, userFields } from '../harness/client.ts';
import type { TestClock } from '../harness/clock.ts';
import { autoMailFields } from '../harness/mail.ts';
import { PATHS } from './sightings.ts';

const ADDRESSES = [0, 1, 2, 3].map((number) => `person${number}@example.com`);
const ATTRIBUTES = [{ region: ['West'] }, { region: ['East', 'North'] }, {}];
const TERMS = [
  { accessLevel: 'read' },
  { accessLevel: 'write' },
  { accessLevel: 'execute' },
  { accessLevel: 'execute', runOnly: true },
];
const OWN_ROWS = {
  query: "SELECT 1 WHERE 'West' IN (:region)",
  parameters: [{ name: 'region', type: 'text', from: 'user.attributes.region' }],
};
const SHORT_LIFE_MS = 4000;

/** Picks from a list, by the next of a step's random numbers. */
export type Pick = <T>(choices: T[]) => T;
export type Company = Awaited<ReturnType<typeof newCompany>>;

export async function newCompany(admin: Client, clock: TestClock, otherSourceId: string) {
  const expiries: string[] = [];
  const sources = ['default', otherSourceId];
  let made = 0;

  async function addUser(place: number) {
    const fields = userFields({ username: `person${place}-${made++}`, email: ADDRESSES[place] });
    const account = await admin.ok('POST', '/admin/users', fields);
    return { account, client: await signIn(admin.url, account.username, USER_PASSWORD) };
  }

  async function addResource(type: string, folderId: string, more = {}) {
    const name = `Resource${made++}`;
    const fields = {
      instant_report: { name, query: 'SELECT 1' },
      auto_mail: autoMailFields({ name, mailTo: [ADDRESSES[0]] }),
      master_upload: { name, tableName: `t${made}`, columnMapping: { A: 'a' }, createTable: true },
    };
    const record = await admin.ok('POST', PATHS[type], { ...fields[type], folderId, ...more });
    return { type, record, more };
  }

  function addGroup(members: typeof people, attributes = {}) {
    const memberIds = members.map(({ account }) => account.id);
    return admin.ok('POST', '/admin/groups', { name: `Group${made++}`, memberIds, attributes });
  }

  const addFolder = async (parentId?: string): Promise<string> =>
    (await admin.ok('POST', '/folders', { name: `Folder${made++}`, parentId })).id;

  const people = [await addUser(0), await addUser(1), await addUser(2)];
  const groups = [await addGroup(people), await addGroup(people.slice(0, 2), ATTRIBUTES[0])];
  const top = await addFolder();
  const below = await addFolder(top);
  const aside = await addFolder();
  const folders = [top, below, aside];
  const resources = [
    await addResource('instant_report', below),
    await addResource('instant_report', top, OWN_ROWS),
    await addResource('auto_mail', aside),
    await addResource('master_upload', below, { restricted: true }),
    await addResource('master_upload', aside),
  ];

  // A grant to an admin is refused, which is as good a step as any.
  const grant = (holder, resourceType: string, resourceId: string, terms) =>
    admin.post('/admin/access', { ...holder, resourceType, resourceId, ...terms });
  await grant({ groupId: groups[0].id }, 'folder', top, TERMS[2]);
  await grant({ groupId: groups[1].id }, 'folder', below, TERMS[1]);
  await grant({ groupId: groups[1].id }, 'data_source', 'default', TERMS[0]);

  const holderBy = (pick: Pick) =>
    pick([{ userId: pick(people).account.id }, { groupId: pick(groups).id }]);
  const editUser = async (person, fields) =>
    (person.account = await admin.ok('PUT', `/admin/users/${person.account.id}`, fields));
  const edit = async (resource, fields) =>
    (resource.record = await admin.ok(
      'PUT',
      `${PATHS[resource.type]}/${resource.record.id}`,
      fields,
    ));
  const changeMembers = (pick: Pick, how: string) =>
    admin.ok('POST', `/admin/groups/${pick(groups).id}/members`, {
      [how]: [pick(people).account.id],
    });

  function grantOnResource(pick: Pick, more = {}) {
    const { type, record } = pick(resources);
    return grant(holderBy(pick), type, record.id, { ...pick(TERMS), ...more });
  }

  function soon() {
    expiries.push(clock.in(SHORT_LIFE_MS));
    return { expiresAt: expiries.at(-1) };
  }

  const steps = {
    grant: (pick) => grantOnResource(pick),
    grantFolder: (pick) => grant(holderBy(pick), 'folder', pick(folders), pick(TERMS)),
    grantSource: (pick) => grant(holderBy(pick), 'data_source', pick(sources), TERMS[0]),
    grantBriefly: (pick) => grantOnResource(pick, soon()),
    grantFolderBriefly: (pick) =>
      grant({ groupId: pick(groups).id }, 'folder', aside, { ...TERMS[2], ...soon() }),
    grantSourceBriefly: (pick) =>
      grant(holderBy(pick), 'data_source', pick(sources), { ...TERMS[0], ...soon() }),
    async revoke(pick) {
      const { grants } = await admin.list('/admin/access', { sort: ['grantedAt', 'ASC'] });
      if (grants.length > 0) await admin.ok('DELETE', `/admin/access/${pick<any>(grants).id}`);
    },
    join: (pick) => changeMembers(pick, 'add'),
    leave: (pick) => changeMembers(pick, 'remove'),
    editGroup: (pick) =>
      admin.ok('PUT', `/admin/groups/${pick(groups).id}`, {
        name: `Group${made++}`,
        attributes: pick(ATTRIBUTES),
      }),
    async replaceGroup(pick) {
      const place = pick([0, 1]);
      await admin.ok('DELETE', `/admin/groups/${groups[place].id}`);
      groups[place] = await addGroup(people.slice(place), pick(ATTRIBUTES));
    },
    moveItem: (pick) => edit(pick(resources), { folderId: pick([...folders, null]) }),
    moveFolder: (pick) =>
      admin.ok('PUT', `/folders/${below}`, { parentId: pick([top, aside, null]) }),
    switchSource(pick) {
      const report = pick([resources[0], resources[2]]);
      return edit(report, {
        dataSourceId: sources.find((id) => id !== report.record.dataSourceId),
      });
    },
    setAttributes: (pick) => editUser(pick(people), { attributes: pick(ATTRIBUTES) }),
    async switchActive(pick) {
      const person = pick(people);
      const { username, isActive } = await editUser(person, { isActive: !person.account.isActive });
      if (isActive) person.client = await signIn(admin.url, username, USER_PASSWORD);
    },
    switchRole(pick) {
      const person = pick(people);
      return editUser(person, { role: person.account.role === 'admin' ? 'user' : 'admin' });
    },
    switchAuditor(pick) {
      const person = pick(people);
      return editUser(person, { isAuditor: !person.account.isAuditor });
    },
    renameUser: (pick) => editUser(pick(people), { username: `renamed${made++}` }),
    async replaceUser(pick) {
      const place = pick([0, 1, 2]);
      await admin.ok('DELETE', `/admin/users/${people[place].account.id}`);
      people[place] = await addUser(place);
    },
    switchResource(pick) {
      const resource = pick(resources);
      const { restricted, isActive } = resource.record;
      const ofUpload = { restricted: !restricted, isActive: pick([true, false]) };
      const ofReport = { isActive: !isActive, locked: pick([true, false, false]) };
      return edit(resource, resource.type === 'master_upload' ? ofUpload : ofReport);
    },
    editResource: (pick) =>
      edit(pick(resources), {
        name: `Resource${made++}`,
        mailCc: [pick(ADDRESSES)],
        mailBcc: [pick(ADDRESSES)],
      }),
    mailToGroups(pick) {
      const chosen = pick([[groups[0]], [groups[1]], groups, []]);
      return edit(resources[2], { mailGroupIds: chosen.map(({ id }) => id) });
    },
    async replaceResource(pick) {
      const resource = pick(resources);
      await admin.ok('DELETE', `${PATHS[resource.type]}/${resource.record.id}`);
      Object.assign(resource, await addResource(resource.type, pick(folders), resource.more));
    },
  } satisfies Record<string, (pick: Pick) => Promise<unknown>>;

  return { people, resources, expiries, steps };
}
