import { expect, test } from 'vitest';
import { embeddedCore } from '../../tests/harness/embedded-core.ts';
import { causedBy } from '../journal/cause.ts';
import { ensureFirstAdmin } from '../users/first-admin.ts';
import { resetOwnPassword } from './password-commands.ts';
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
