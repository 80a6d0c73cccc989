import type { z } from 'zod';
import type { RecipientRemoval } from '../../contracts/auto-mail.ts';
import type { changeMembers, Group } from '../../contracts/groups.ts';
import type { HandedOver, handOver } from '../../contracts/leavers.ts';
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

  handOver: (id: string, body: z.input<typeof handOver>): Promise<HandedOver> =>
    request('POST', `${apiPath('users', id)}/hand-over`, body),

  changeMembers: (groupId: string, body: z.input<typeof changeMembers>): Promise<Group> =>
    request('POST', `${apiPath('groups', groupId)}/members`, body),
};
