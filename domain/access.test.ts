import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Refusal } from '../contracts/errors.ts';
import { accessFold } from './access.ts';
import { folderDecider } from './folders.ts';
import { grantDecider } from './grants.ts';
import { groupDecider } from './groups.ts';
import { userDecider } from './users.ts';

const AT = '2025-03-01T00:00:00.000Z';
const id = (number) => `USR000${number}`;
const profile = (username, role = 'user') => ({
  username,
  email: `${username}@example.com`,
  firstName: 'A',
  lastName: 'B',
  role,
  isAuditor: false,
  attributes: {},
});
const create = (username, role?) => ({
  type: 'CreateUser',
  profile: profile(username, role),
  isActive: true,
  credentialId: null,
  via: 'admin',
});
const grant = (userId, resourceId, accessLevel = 'read') => ({
  type: 'GrantAccess',
  holders: [{ type: 'user', id: userId, grantId: `${userId}/${resourceId}`, field: 'userId' }],
  resourceType: 'auto_mail',
  resourceId,
  resourceName: 'R',
  accessLevel,
  runOnly: false,
  expiresAt: null,
  reason: null,
  at: AT,
});

const DECIDERS = [
  [/User$/, userDecider],
  [/Group$/, groupDecider],
  [/Folder$|Items$/, folderDecider],
  [/./, grantDecider],
] as const;

/** The events of a command, none if it is refused, and the state after them. */
function step(state, command) {
  try {
    const [, decider]: any = DECIDERS.find(([types]) => types.test(command.type));
    const events = decider.decide(command, state);
    const recorded = events.map((event) => ({
      ...event,
      at: AT,
      revision: 0,
      actor: { id: 'system', username: 'system' },
    }));
    return { events, state: recorded.reduce(accessFold.evolve as any, state) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { events: [], state };
  }
}

const given = (...commands) =>
  commands.reduce((state, command) => step(state, command).state, accessFold.initial);

it("revokes a deleted user's grants, and every grant on a deleted resource", () => {
  const state = given(
    create('boss', 'admin'),
    create('a'),
    create('b'),
    grant(id(2), 'r1'),
    grant(id(2), 'r2'),
    grant(id(3), 'r1'),
  );
  const revoked = (command) =>
    step(state, command)
      .events.filter(({ type }) => type === 'AccessRevoked')
      .map(({ data }) => data.grantId)
      .sort();
  expect(revoked({ type: 'DeleteUser', userId: id(2), byUserId: id(1) })).toEqual([
    'USR0002/r1',
    'USR0002/r2',
  ]);
  expect(
    revoked({
      type: 'ForgetResource',
      resourceType: 'auto_mail',
      resourceId: 'r1',
      resourceName: 'R',
    }),
  ).toEqual(['USR0002/r1', 'USR0003/r1']);
});

it('keeps an admin and unique names in any history, and a repeated command yields no event', () => {
  const userId = fc.integer({ min: 1, max: 5 }).map(id);
  const name = fc.constantFrom('ann', 'ANN', 'bo', 'cy', 'boss');
  const role = fc.constantFrom('admin', 'user');
  const command = fc.oneof(
    fc.tuple(name, role).map((fields) => create(...fields)),
    fc.record({
      type: fc.constant('UpdateUser'),
      userId,
      isActive: fc.boolean(),
      profile: fc.record({ username: name, role }, { requiredKeys: [] }),
    }),
    fc.record({ type: fc.constant('DeleteUser'), userId, byUserId: userId }),
    fc
      .tuple(userId, fc.constantFrom('r1', 'r2'), fc.constantFrom('read', 'execute'))
      .map((fields) => grant(...fields)),
  );
  fc.assert(
    fc.property(fc.array(command, { minLength: 10, maxLength: 40 }), (commands) => {
      let state = given(create('boss', 'admin'));
      for (const each of commands) {
        ({ state } = step(state, each));
        const accounts = [...state.accounts.values()];
        expect(step(state, each).events).toEqual([]);
        expect(accounts.some((account) => account.isActive && account.role === 'admin')).toBe(true);
        expect(new Set(accounts.map(({ username }) => username.toLowerCase())).size).toBe(
          accounts.length,
        );
        expect(
          [...state.grantsById.values()].every((held) => state.accounts.has(held.userId)),
        ).toBe(true);
      }
    }),
    { seed: 7, numRuns: 150 },
  );
});

it('keeps folders a tree and every index true in any history, and a repeat yields no event', () => {
  const userId = fc.constantFrom(id(2), id(3), id(4));
  const userIds = fc.array(userId, { maxLength: 3 });
  const groupId = fc.constantFrom('g1', 'g2');
  const folderId = fc.constantFrom('f1', 'f2', 'f3', 'f4');
  const parentId = fc.option(folderId, { freq: 3 });
  const name = fc.constantFrom('A', 'a', 'B', 'C', 'D');
  const item = fc.oneof(
    fc.record({ resourceType: fc.constant('auto_mail'), resourceId: fc.constantFrom('r1', 'r2') }),
    fc.record({ resourceType: fc.constant('folder'), resourceId: folderId }),
  );
  const of = (type, fields) => fc.record({ type: fc.constant(type), ...fields });
  const command = fc.oneof(
    of('CreateGroup', { groupId, name, memberIds: userIds, attributes: fc.constant({}) }),
    of('UpdateGroup', { groupId, name, add: userIds, remove: userIds }),
    of('DeleteGroup', { groupId }),
    of('DeleteUser', { userId }),
    { weight: 3, arbitrary: of('CreateFolder', { folderId, name, parentId }) },
    of('UpdateFolder', { folderId, name, parentId }),
    of('DeleteFolder', { folderId }),
    { weight: 3, arbitrary: of('MoveItems', { folderId: parentId, items: fc.array(item) }) },
    of('ForgetResource', { resourceType: fc.constant('auto_mail'), resourceId: fc.constant('r1') }),
    fc.tuple(groupId, item).map(([holderId, target]) => ({
      ...grant(holderId, target.resourceId),
      ...target,
      holders: [{ type: 'group', id: holderId, grantId: holderId + target.resourceId }],
    })),
  );
  const pairs = (map, idsOf = (value) => value) =>
    [...map].flatMap(([key, value]) => [...idsOf(value)].map((each) => [key, each]));
  const sorted = (list) => list.map(String).sort();

  function expectSound({ groups, memberships, folders, subfolders, items, contents, ...rest }) {
    const members = pairs(groups, (group) => group.members.keys());
    expect(sorted(pairs(memberships))).toEqual(sorted(members.map((pair) => pair.toReversed())));
    expect(members.filter(([, member]) => !rest.accounts.has(member))).toEqual([]);
    const all = [...folders.values()];
    expect(sorted(pairs(subfolders))).toEqual(sorted(all.map((each) => [each.parentId, each.id])));
    const places = all.map((each) => `${each.parentId}/${each.name.toLowerCase()}`);
    expect(new Set(places).size).toBe(all.length);
    for (let folder of all) {
      for (let steps = 0; folder.parentId !== null; steps++) {
        expect(steps).toBeLessThan(all.length);
        folder = folders.get(folder.parentId);
      }
    }
    const filed = [...items.values()].map((each) => [each.folderId, each.id]);
    expect(sorted(pairs(contents, (held) => held.keys()))).toEqual(sorted(filed));
    expect(filed.filter(([place]) => !folders.has(place))).toEqual([]);
    for (const { holderId, resourceType, resourceId } of rest.grantsById.values()) {
      expect(groups.has(holderId)).toBe(true);
      expect(resourceType !== 'folder' || folders.has(resourceId)).toBe(true);
    }
  }

  fc.assert(
    fc.property(fc.array(command, { minLength: 20, maxLength: 50 }), (commands) => {
      let state = given(create('boss', 'admin'), create('a'), create('b'), create('c'));
      for (const each of commands) {
        ({ state } = step(state, each));
        expect(step(state, each).events).toEqual([]);
        expectSound(state);
      }
    }),
    { seed: 7, numRuns: 100 },
  );
});
