import type { DestinationTest } from '../../contracts/destinations.ts';
import { request } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

/** The data provider's method for destinations. */
export const destinationActions = {
  testDestination: (id: string): Promise<DestinationTest> =>
    request('POST', `${apiPath('destinations', id)}/test`, undefined, { isSlow: true }),
};
