import { expect, it } from 'vitest';
import { AT, event, given } from './decider.suite.ts';
import { grantDecider } from './grants.ts';

const user = (userId, username, role) =>
  event('UserCreated', {
    userId,
    username,
    email: `${username}@example.com`,
    role,
    isActive: true,
  });
const company = given(
  grantDecider,
  user('USR0001', 'ann', 'admin'),
  user('USR0002', 'bob', 'user'),
);

const terms = {
  resourceType: 'instant_report',
  resourceId: 'r',
  resourceName: 'Sales',
  accessLevel: 'read',
  runOnly: false,
  expiresAt: null,
  reason: null,
};
const grant = ({ userId = 'USR0002', grantId = 'first', ...more } = {}) => ({
  type: 'GrantAccess',
  holders: [{ type: 'user', id: userId, grantId, field: 'userId' }],
  ...terms,
  at: AT,
  ...more,
});
const bob = { userId: 'USR0002', username: 'bob', groupId: null, groupName: null };
const held = { ...terms, grantId: 'first', ...bob };

it('grants once, however often it is asked', () => {
  expect(company.when(grant())).toEqual([event('AccessGranted', { ...held, replaces: null })]);
  expect(company.after(grant()).when(grant({ grantId: 'second' }))).toEqual([]);
});

it('gives a grant new terms under its old id, and says what they replace', () => {
  expect(company.after(grant()).when(grant({ grantId: 'second', accessLevel: 'execute' }))).toEqual(
    [
      event('AccessGranted', {
        ...held,
        accessLevel: 'execute',
        replaces: { accessLevel: 'read', runOnly: false, expiresAt: null },
      }),
    ],
  );
});

it.each([
  [{ userId: 'USR0001' }, 'Administrators already have access'],
  [{ userId: 'USR0009' }, 'There is no such user'],
  [{ expiresAt: AT }, 'The expiry must be in the future'],
  [{ asAdmin: 'USR0002' }, "You don't have permission"],
])('refuses %j', (more, message) => {
  expect(company.when(grant(more)).message).toContain(message);
});

it("revokes a grant under its resource's present name, and only once", () => {
  const revoke = { type: 'RevokeAccess', grantId: 'first', resourceName: 'Revenue' };
  const granted = company.after(grant());
  expect(granted.when(revoke)).toEqual([
    event('AccessRevoked', { ...held, resourceName: 'Revenue', cause: 'revoked' }),
  ]);
  expect(granted.after(revoke).when(revoke).status).toBe(404);
});

it('takes run-only for a term like any other', () => {
  const granted = company.after(grant({ accessLevel: 'execute' }));
  expect(granted.when(grant({ accessLevel: 'execute', runOnly: true }))).toMatchObject([
    { data: { runOnly: true, replaces: { runOnly: false } } },
  ]);
});

it('gives a grant to nobody if one of its holders cannot have it', () => {
  const holders = [...grant().holders, { type: 'group', id: 'g', grantId: 'x', field: 'groupIds' }];
  expect(company.when(grant({ holders })).message).toBe('There is no such group');
});
