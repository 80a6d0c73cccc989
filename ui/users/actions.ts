import type { RecipientRemoval } from '../../contracts/auto-mail.ts';
import { request } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

/** The data provider's methods for managing users. */
export const userActions = {
  /** The answer says where the link went. */
  sendResetLink: (id: string): Promise<{ message: string }> =>
    request('POST', `${apiPath('users', id)}/reset-link`),

  unlockUser: (id: string, reason?: string): Promise<void> =>
    request('POST', `${apiPath('users', id)}/unlock`, { reason }),

  removeFromSchedules: (address: string): Promise<RecipientRemoval> =>
    request('POST', `${apiPath('auto-mail')}/remove-recipient`, { address }),
};
