import { storePassword } from '../../core/accounts/passwords.ts';
import type { Core } from '../../core/core.ts';
import { causedBy } from '../../core/journal/cause.ts';
import type { Settings } from '../settings.ts';

export const DEMO_NOTICE =
  'These are demo accounts, and their passwords are public: admin / admin123, user / user123';

export function checkDemoSettings({ HOST, DEMO_EXPOSED }: Settings): void {
  if (DEMO_EXPOSED || /^(localhost|127(\.\d+){3}|::1)$/.test(HOST)) return;
  throw new Error(
    `The demo's passwords are public, so it listens on HOST ${HOST} only with DEMO_EXPOSED=1`,
  );
}

export async function seedDemo(core: Core): Promise<void> {
  if ((await core.access.current()).usersEverCreated > 0) return;
  for (const role of ['admin', 'user'] as const) {
    const profile = {
      username: role,
      email: `${role}@example.com`,
      firstName: 'Demo',
      lastName: role,
      role,
      isAuditor: false,
    };
    const credentialId = await storePassword(core.state, `${role}123`);
    await core.access.execute(
      { type: 'CreateUser', profile, isActive: true, credentialId, via: 'setup' },
      causedBy(),
    );
  }
}
