// Random histories for access.test.ts, and a plain replay of them that uses none of the indexes.
import fc from 'fast-check';
import { accessOf } from '../../../contracts/access-rule.ts';

export const TICKS = 12;
export const USERS = ['USR0001', 'USR0002', 'USR0003', 'USR0004'];
export const GROUPS = ['all', 'few'];
export const FOLDERS = ['top', 'middle', 'low'];
export const LEVELS = ['read', 'write', 'execute'];
const TYPES = {
  pay: 'instant_report',
  tax: 'instant_report',
  cash: 'instant_report',
  mail: 'auto_mail',
  post: 'auto_mail',
  rates: 'master_upload',
  stock: 'master_upload',
};
export const RESOURCES = Object.keys(TYPES);
const SOURCES = ['default', 'other'];
const ADDRESSES = ['a', 'b', 'c', 'd', 'e'].map((name) => `${name}@example.com`);

export const instant = (tick) => new Date(Date.UTC(2025, 0, 1) + tick).toISOString();

const one = (values) => fc.constantFrom<any>(...values);
const mostly = (value, freq = 6) => fc.option(value, { freq });
const tick = fc.nat(TICKS);
const attributes = one([{}, { region: ['West'] }, { region: ['East'] }, { team: ['A'] }]);

const account = fc.record({
  role: one(['user', 'user', 'user', 'user', 'admin']),
  isActive: one([true, true, true, true, false]),
  isAuditor: one([false, false, true]),
  username: one(['ann', 'bob']),
  via: one(['admin', 'registration']),
  attributes,
  moved: fc.boolean(),
});
const resource = fc.record({
  name: one(['Payroll', 'Bob sales']),
  restricted: fc.boolean(),
  isActive: one([true, true, false]),
  recipients: fc.subarray(ADDRESSES),
  mailGroupIds: fc.shuffledSubarray(GROUPS),
  dataSourceId: one(['default', ...SOURCES]),
  limitedBy: one([[], [], ['user.attributes.region'], ['user.email', 'user.username']]),
});
const group = fc.record({ name: one(['Finance', 'Sales']), attributes });
const grant = fc.record({
  level: one([...LEVELS, 'write', 'run']),
  // Few instants, so that several grants run out together.
  expiresAt: one([null, null, null, instant(5), instant(9)]),
});

const accountFact = (userId, fields) => {
  const email = fields?.moved ? `${userId}@example.org` : ADDRESSES[USERS.indexOf(userId)];
  const data = { ...fields, userId, email: email.toUpperCase(), firstName: 'X', lastName: 'Y' };
  return { about: 'account', event: { type: fields ? 'UserCreated' : 'UserDeleted', data } };
};

const resourceFact = (resourceId, fields) => {
  const type = TYPES[resourceId];
  const unused = {
    ...(type !== 'auto_mail' && { recipients: [], mailGroupIds: [] }),
    ...(type !== 'instant_report' && { limitedBy: [] }),
  };
  return { about: 'resource', type, resourceId, fields: fields && { ...fields, ...unused } };
};

const groupFact = (groupId, fields) => ({ about: 'group', groupId, fields });

const grantFact = (holderId, targetId, terms) => ({
  about: 'grant',
  holderId,
  targetId,
  type: TYPES[targetId] ?? (FOLDERS.includes(targetId) ? 'folder' : 'data_source'),
  grant: terms && {
    id: `${holderId} on ${targetId}`,
    accessLevel: terms.level === 'run' ? 'execute' : terms.level,
    runOnly: terms.level === 'run',
    expiresAt: terms.expiresAt,
  },
});

const made = (make, ...parts) => fc.tuple(...parts).map((values) => make(...values));
const holder = one([...USERS, ...GROUPS, ...GROUPS]);
const membership = fc.record({
  about: one(['member']),
  groupId: one(GROUPS),
  userId: one(USERS),
  isMember: one([true, true, false]),
});
const filing = fc.record({
  about: one(['place']),
  itemId: one(RESOURCES),
  parentId: mostly(one(FOLDERS)),
});

const change = fc.oneof(
  made(accountFact, one(USERS), mostly(account)),
  made(resourceFact, one(RESOURCES), mostly(resource)),
  made(groupFact, one(GROUPS), mostly(group, 3)),
  { weight: 2, arbitrary: membership },
  { weight: 2, arbitrary: filing },
  fc.record({ about: one(['folder']), folderId: one(FOLDERS), name: one(['Monthly', 'Sales']) }),
  // A folder goes only into an earlier one, so that none ends up in itself.
  one([
    ['middle', null],
    ['middle', 'top'],
    ['low', null],
    ['low', 'top'],
    ['low', 'middle'],
  ]).map(([itemId, parentId]) => ({ about: 'place', itemId, parentId })),
  { weight: 2, arbitrary: made(grantFact, holder, one(RESOURCES), mostly(grant)) },
  { weight: 3, arbitrary: made(grantFact, holder, one(FOLDERS), mostly(grant)) },
  made(grantFact, holder, one(SOURCES), mostly(grant)),
);

/** What there is from the start. Many are alike, since those are counted together. */
const founding = fc.tuple(
  ...USERS.map((id) => made(accountFact, one([id]), account)),
  ...RESOURCES.map((id) => made(resourceFact, one([id]), resource)),
  ...GROUPS.map((id) => made(groupFact, one([id]), group)),
  ...FOLDERS.map((folderId) => one([{ about: 'folder', folderId, name: 'Monthly' }])),
  ...USERS.map((userId) => one([{ about: 'member', groupId: 'all', userId, isMember: true }])),
  ...RESOURCES.map(() => filing),
);

/** Times run forward within a stream, and in any order between streams. */
function dated(first: any[], later: [number, any][]): any[] {
  const streamOf = (fact) => fact.resourceId ?? 'access';
  const steps: [number, any][] = [...first.map((fact): any => [0, fact]), ...later];
  const times = new Map(
    ['access', ...RESOURCES].map((stream) => {
      const ticks = steps.filter(([, fact]) => streamOf(fact) === stream).map(([each]) => each);
      return [stream, ticks.sort((a, b) => a - b)];
    }),
  );
  return steps.map(([, fact], index) => ({
    ...fact,
    at: instant(times.get(streamOf(fact)).shift()),
    position: String(index + 100),
  }));
}

export const history = made(
  dated,
  founding,
  fc.array(fc.tuple(tick, change), { minLength: 20, maxLength: 60, size: 'max' }),
);

/** Every user against every resource. Each look-up searches the facts from their end. */
export function replay(facts: any[], at: string, expiringBy = at): any[] {
  const last = (about, test) =>
    facts.findLast((fact) => fact.at <= at && fact.about === about && test(fact));
  const groupOf = (id) => last('group', (fact) => fact.groupId === id)?.fields;
  const lookups = {
    groupsOf: (userId) =>
      GROUPS.filter(groupOf).filter(
        (id) => last('member', (fact) => fact.groupId === id && fact.userId === userId)?.isMember,
      ),
    folderOf: (id) => last('place', (fact) => fact.itemId === id)?.parentId ?? null,
    grantOf: (holderId, type, id) =>
      last(
        'grant',
        (fact) => fact.holderId === holderId && fact.type === type && fact.targetId === id,
      )?.grant ?? undefined,
  };
  const accounts = USERS.map((id) => last('account', (fact) => fact.event.data.userId === id))
    .filter((fact) => fact?.event.type === 'UserCreated')
    .map(({ event }) => ({ ...event.data, id: event.data.userId }));

  function valuesOf(person, from) {
    if (from === 'user.username') return [person.username];
    if (from === 'user.email') return person.via === 'admin' ? [person.email] : [];
    const holders = [person, ...lookups.groupsOf(person.id).map(groupOf)];
    return [...new Set(holders.flatMap((each) => each.attributes.region ?? []))].sort();
  }

  const pathOf = ({ grant: { id }, groupId, folderId, asAuthor }) => ({
    grantId: id,
    groupId,
    groupName: groupId && groupOf(groupId).name,
    folderName: folderId && last('folder', (fact) => fact.folderId === folderId).name,
    asAuthor,
  });

  return RESOURCES.flatMap((resourceId) => {
    const fields = last('resource', (fact) => fact.resourceId === resourceId)?.fields;
    if (!fields) return [];
    const type = TYPES[resourceId];
    const folders = [];
    for (let id = lookups.folderOf(resourceId); id; id = lookups.folderOf(id)) folders.push(id);
    const row = (person, { level, via, runOnly = false, paths = [] }, address = null) => ({
      resourceId,
      resourceType: type,
      resourceName: fields.name,
      folders,
      userId: person?.id ?? null,
      username: person?.username ?? null,
      address,
      accessLevel: level,
      via,
      runOnly,
      paths: paths.map(pathOf),
      isListed: false,
      mailGroups: [],
      ownRows:
        fields.limitedBy.length > 0
          ? fields.limitedBy.map((from) => ({ from, values: valuesOf(person, from) }))
          : null,
    });
    const own = accounts.flatMap((person) => {
      const access = accessOf(person, { ...fields, type, id: resourceId }, lookups, expiringBy);
      return access ? [row(person, access)] : [];
    });
    const mailGroupsOf = (person) =>
      fields.mailGroupIds
        .filter((id) => person?.isActive && lookups.groupsOf(person.id).includes(id))
        .map((id) => ({ id, name: groupOf(id).name }));
    const members = accounts
      .filter((person) => mailGroupsOf(person).length > 0)
      .map(({ email }) => email)
      .filter((email) => !fields.recipients.includes(email.toLowerCase()));
    const mailed = (fields.isActive ? [...fields.recipients, ...members] : []).map((address) => {
      const owner = accounts.find((each) => each.isActive && each.email === address.toUpperCase());
      return {
        ...row(owner, { level: 'read', via: 'recipient' }, address),
        isListed: fields.recipients.includes(address),
        mailGroups: mailGroupsOf(owner),
      };
    });
    return [...own, ...mailed];
  });
}
