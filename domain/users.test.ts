import { expect, it } from 'vitest';
import { event, given } from './decider.suite.ts';
import { userDecider } from './users.ts';

const profile = (username, role = 'user') => ({
  username,
  email: `${username}@example.com`,
  firstName: 'A',
  lastName: 'B',
  role,
  isAuditor: false,
  attributes: {},
});
const fields = { isActive: true, credentialId: null, via: 'admin' };
const created = (userId, username, role?) =>
  event('UserCreated', { ...profile(username, role), ...fields, userId });
const create = (wanted) => ({ type: 'CreateUser', profile: wanted, ...fields });

const [ANN, BOB] = ['USR0001', 'USR0002'];
const company = given(userDecider, created(ANN, 'ann', 'admin'), created(BOB, 'bob'));

it('never gives the number of a deleted user again', () => {
  const smaller = company.after({ type: 'DeleteUser', userId: BOB, byUserId: ANN });
  expect(smaller.when(create(profile('bob')))).toEqual([created('USR0003', 'bob')]);
});

it('refuses a username or an address that is taken, in any letter case', () => {
  expect(company.when(create({ ...profile('cy'), username: 'BOB' })).message).toBe(
    'Username already exists',
  );
  expect(
    company.when({ type: 'UpdateUser', userId: BOB, profile: { email: 'Ann@example.com' } })
      .message,
  ).toBe('Email already exists');
});

it('deactivates before it promotes, so that no step shows access that never held', () => {
  const edit = { userId: BOB, username: 'bob', version: 2 };
  expect(
    company.when({ type: 'UpdateUser', userId: BOB, profile: { role: 'admin' }, isActive: false }),
  ).toEqual([
    event('UserDeactivated', edit),
    event('UserUpdated', { ...edit, before: { role: 'user' }, after: { role: 'admin' } }),
  ]);
});

it.each([
  { type: 'UpdateUser', userId: ANN, profile: { role: 'user' } },
  { type: 'UpdateUser', userId: ANN, isActive: false },
  { type: 'DeleteUser', userId: ANN, byUserId: BOB },
])('keeps the last admin: %j', (command) => {
  expect(company.when(command).code).toBe('last_admin');
  const twoAdmins = company.after({ type: 'UpdateUser', userId: BOB, profile: { role: 'admin' } });
  expect(twoAdmins.when(command)).toHaveLength(1);
});

it('lets the last admin change their name', () => {
  expect(
    company
      .after({ type: 'UpdateUser', userId: ANN, profile: { firstName: 'Anna' } })
      .state.accounts.get(ANN).firstName,
  ).toBe('Anna');
});

it('refuses to delete oneself, a stale edit, and someone who is no admin any more', () => {
  expect(company.when({ type: 'DeleteUser', userId: ANN, byUserId: ANN }).message).toBe(
    'You cannot delete your own account',
  );
  expect(company.when({ type: 'UpdateUser', userId: BOB, isActive: false, version: 0 }).code).toBe(
    'stale_version',
  );
  expect(company.when({ ...create(profile('cy')), asAdmin: BOB }).status).toBe(403);
});
