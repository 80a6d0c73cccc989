// What a share would do to the grants that are there already.
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type DataProvider, useDataProvider } from 'react-admin';
import type { Grant, Target } from '../../../contracts/grants.ts';
import { listAll } from '../../components/list-all.ts';
import { typedExpiry } from '../held-grant.ts';
import { roleNamed, roleOf } from './roles.ts';

export interface ShareValues {
  userIds: string[];
  groupIds: string[];
  /** A role's label. */
  role: string;
  /** Counts only when a folder is shared for authoring. */
  dataSourceId: string | null;
  expiresAt: string;
  reason: string;
}

/** The grants on a target and on the folders above it. */
export async function loadGrants(
  dataProvider: DataProvider,
  target: Target | null,
): Promise<Grant[]> {
  return target ? listAll<Grant>(dataProvider, 'shares', { meta: target }) : [];
}

export function useGrants(target: Target | null): UseQueryResult<Grant[]> {
  const dataProvider = useDataProvider();
  return useQuery({
    queryKey: ['shares', target],
    queryFn: () => loadGrants(dataProvider, target),
    gcTime: 0,
  });
}

export function isAuthoring({ resourceType }: Target, role: string): boolean {
  return resourceType === 'folder' && roleNamed(resourceType, role).accessLevel === 'write';
}

/** The data source that is shared along with a folder, if there is one. */
export function sourceOf(target: Target, { role, dataSourceId }: ShareValues): Target | null {
  if (!dataSourceId || !isAuthoring(target, role)) return null;
  return { resourceType: 'data_source', resourceId: dataSourceId };
}

export interface Plan {
  /** The live grants that get other terms. */
  replaced: Grant[];
  /** Who needs a grant on the data source. One that already lasts long enough is left alone. */
  needSource: Pick<ShareValues, 'userIds' | 'groupIds'>;
}

export function planOf(
  target: Target,
  values: ShareValues,
  grants: Grant[],
  sourceGrants: Grant[],
): Plan {
  const { resourceType, resourceId } = target;
  const chosen = new Set([...values.userIds, ...values.groupIds]);
  const holderOf = (grant: Grant): string => grant.groupId ?? grant.userId ?? '';
  const isHeld = (grant: Grant): boolean => !grant.expired && chosen.has(holderOf(grant));
  const expiresAt = typedExpiry(values.expiresAt);
  const differs = (grant: Grant): boolean =>
    roleOf(resourceType, grant).label !== values.role || grant.expiresAt !== expiresAt;
  const lasts = (grant: Grant): boolean =>
    grant.expiresAt === null || (expiresAt !== null && grant.expiresAt >= expiresAt);

  const here = grants.filter((grant) => grant.resourceId === resourceId && isHeld(grant));
  const onSource = sourceGrants.filter(isHeld);
  const served = new Set(onSource.filter(lasts).map(holderOf));
  return {
    replaced: [...here.filter(differs), ...onSource.filter((grant) => !lasts(grant))],
    needSource: {
      userIds: values.userIds.filter((id) => !served.has(id)),
      groupIds: values.groupIds.filter((id) => !served.has(id)),
    },
  };
}
