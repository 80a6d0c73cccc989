import type { Delivery } from '../../contracts/deliveries.ts';
import type { Audience } from '../../contracts/rehearsals.ts';
import type { ResendPlan, ResendRequest } from '../../contracts/resend.ts';
import { request } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

const resendPath = (id: string): string => `${apiPath('auto-mail/deliveries', id)}/resend`;

/** The data provider's methods for deliveries. */
export const deliveryActions = {
  planResend: (id: string): Promise<ResendPlan> => request('GET', resendPath(id)),

  /** Runs the query, and counts those in its rows who lack the delivery's mail. */
  countOwed: (id: string, signal: AbortSignal): Promise<Audience> =>
    request('POST', `${apiPath('auto-mail/deliveries', id)}/audience`, undefined, {
      signal,
      isSlow: true,
    }),

  /** `confirm` comes from the plan that was shown. The server refuses it if that has changed. */
  resend: (id: string, body: ResendRequest): Promise<Delivery> =>
    request('POST', resendPath(id), body),

  /** Ends the wait of a delivery. Recipients from the data are counted again first. */
  sendNow: (id: string, body: object): Promise<Delivery> =>
    request('POST', `${apiPath('auto-mail/deliveries', id)}/send-now`, body, { isSlow: true }),
};
