import type { z } from 'zod';
import type { Grant, shareAccess } from '../../contracts/grants.ts';
import { request } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

/** The data provider's methods for grants. */
export const grantActions = {
  share: (body: z.input<typeof shareAccess>): Promise<{ grants: Grant[] }> =>
    request('POST', apiPath('shares'), body),
};
