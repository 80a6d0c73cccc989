import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Refusal } from '../contracts/errors.ts';
import { accessFold } from './access.ts';
import { grantDecider } from './grants.ts';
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
  grantId: `${userId}/${resourceId}`,
  userId,
  resourceType: 'auto_mail',
  resourceId,
  resourceName: 'R',
  accessLevel,
  expiresAt: null,
  reason: null,
  at: AT,
});

/** The events of a command, none if it is refused, and the state after them. */
function step(state, command) {
  try {
    const decider: any = /User$/.test(command.type) ? userDecider : grantDecider;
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
