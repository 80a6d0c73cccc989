import { recordActivity } from '../../core/activity.ts';
import { issueResetLink } from '../../core/auth/reset-links.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { accountBy } from '../../domain/access.ts';
import { readEnvironment } from '../environment.ts';
import { withInstallation } from '../open-core.ts';

export async function resetPasswordCommand(
  username: string,
  options: { demo?: boolean },
): Promise<void> {
  await withInstallation(readEnvironment(options.demo), async (core) => {
    const account = accountBy(await core.access.current(), 'usernames', username);
    if (!account) throw new Error(`There is no user named ${username}`);
    const data = { userId: account.id, username: account.username };
    await recordActivity(core, { type: 'PasswordResetRequested', data }, causedBy());
    console.log(await issueResetLink(core, account));
  });
}
