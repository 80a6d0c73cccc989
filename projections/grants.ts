import { grantOf, type HeldGrant } from '../core/access/grants.ts';
import { folded, type Projection } from './engine/projection.ts';

/** The user's and the resource's present names are looked up when a page is answered. */
export interface GrantRecord extends HeldGrant {
  deleted: boolean;
  search: string;
}

export const grants: Projection<GrantRecord> = {
  name: 'grants',
  version: 1,
  indexes: [
    ['deleted', 'grantedAt'],
    ['deleted', 'expiresAt'],
    ['userId', 'deleted'],
    ['resourceId', 'deleted'],
  ],
  changes(event) {
    if (event.type === 'AccessGranted') {
      const grant = grantOf(event);
      return [
        {
          id: grant.id,
          apply: () => ({
            ...grant,
            deleted: false,
            search: folded(grant.grantedBy, grant.reason),
          }),
        },
      ];
    }
    if (event.type !== 'AccessRevoked') return [];
    return [{ id: event.data.grantId, apply: (grant) => grant && { ...grant, deleted: true } }];
  },
};
