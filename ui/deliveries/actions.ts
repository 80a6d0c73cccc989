import type { Delivery } from '../../contracts/deliveries.ts';
import type { ResendPlan } from '../../contracts/resend.ts';
import { request } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

const resendPath = (id: string): string => `${apiPath('auto-mail/deliveries', id)}/resend`;

/** The data provider's methods for deliveries. */
export const deliveryActions = {
  planResend: (id: string): Promise<ResendPlan> => request('GET', resendPath(id)),

  /** `confirm` comes from the plan that was shown. The server refuses it if that has changed. */
  resend: (id: string, body: { recipients: string[]; confirm: string }): Promise<Delivery> =>
    request('POST', resendPath(id), body),
};
