import { expect, test } from 'vitest';
import { SYSTEM } from '../../contracts/envelope.ts';
import { embeddedCore } from '../../tests/harness/embedded-core.ts';
import { causedBy, repeatableCause } from '../journal/cause.ts';
import { ensureFirstAdmin } from '../users/first-admin.ts';
import { changeOwnPassword, resetOwnPassword } from './password-commands.ts';
import { inPasswordQueue } from './passwords.ts';
import { executeWithPassword } from './set-password.ts';

test('a link that meets a full queue of passwords is not used up', async () => {
  const core = await embeddedCore();
  core.config.limits.maxWaitingPasswords = 1;
  const link = await ensureFirstAdmin(core, { username: 'admin', email: 'a@example.com' });
  const redeem = () =>
    resetOwnPassword(core, { token: link!.split('=')[1], password: 'a-password' }, causedBy());

  await expect(inPasswordQueue(core, redeem)).rejects.toThrow('the limit is 1');
  await redeem();
  await expect(redeem()).rejects.toThrow('already been used');
});

test("a password that waited to be hashed does not undo an admin's newer one", async () => {
  const core = await embeddedCore();
  await ensureFirstAdmin(core, { username: 'admin', email: 'a@example.com' });
  const { id: userId, signInEpoch } = (await core.access.current()).accounts.first()!;
  function setPassword(via: 'admin' | 'reset', more = {}) {
    const commandFor = (credentialId) =>
      ({ type: 'UpdateUser', userId, password: { credentialId, via }, ...more }) as const;
    return executeWithPassword(core, { password: `by-${via}`, commandFor }, causedBy());
  }
  await setPassword('admin');
  await expect(setPassword('reset', { signInEpoch })).rejects.toThrow('another password meanwhile');
});

test('repeats that arrive together all succeed, and set the password once', async () => {
  const core = await embeddedCore();
  const link = await ensureFirstAdmin(core, { username: 'admin', email: 'a@example.com' });
  const admin = async () => (await core.access.current()).accounts.first()!;
  const thrice = (route, send) =>
    Promise.all(
      [1, 2, 3].map(() =>
        send(repeatableCause(core.keys, { actor: SYSTEM, route, key: 'k', body: {} })),
      ),
    );

  const reset = { token: link!.split('=')[1], password: 'second' };
  await thrice('reset', (cause) => resetOwnPassword(core, reset, cause));
  const caller: any = { account: await admin(), sessionKey: 'session' };
  const change = { currentPassword: 'second', password: 'third', address: '127.0.0.1' };
  await thrice('change', (cause) => changeOwnPassword(core, caller, change, cause));
  expect((await admin()).version).toBe(3);
});
