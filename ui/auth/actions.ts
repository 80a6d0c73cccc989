import type { User } from '../../contracts/users.ts';
import { request } from '../api/request.ts';

/** The data provider's methods for a person's own account. */
export const accountActions = {
  register: (body: object): Promise<{ user: User }> => request('POST', '/auth/register', body),

  forgotPassword: (body: { email: string }): Promise<{ message: string }> =>
    request('POST', '/auth/forgot-password', body),

  /** Fails as the reset itself would, if the link has expired or was used. */
  checkResetLink: (token: string): Promise<void> =>
    request('POST', '/auth/reset-password/check', { token }),

  resetPassword: (body: { token: string; password: string }): Promise<void> =>
    request('POST', '/auth/reset-password', body),

  changePassword: (body: { currentPassword: string; password: string }): Promise<void> =>
    request('POST', '/auth/change-password', body),
};
