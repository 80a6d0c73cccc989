import type { Delivery } from '../../contracts/deliveries.ts';
import type { ResendPlan, ResendRequest } from '../../contracts/resend.ts';
import { request } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

const resendPath = (id: string): string => `${apiPath('auto-mail/deliveries', id)}/resend`;

/** The data provider's methods for deliveries. */
export const deliveryActions = {
  planResend: (id: string): Promise<ResendPlan> => request('GET', resendPath(id)),

  /** `confirm` comes from the plan that was shown. The server refuses it if that has changed. */
  resend: (id: string, body: ResendRequest): Promise<Delivery> =>
    request('POST', resendPath(id), body),

  /** Ends the wait of a delivery. */
  sendNow: (id: string, body: object): Promise<Delivery> =>
    request('POST', `${apiPath('auto-mail/deliveries', id)}/send-now`, body),
};
