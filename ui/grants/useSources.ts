import { useQuery } from '@tanstack/react-query';
import { useDataProvider } from 'react-admin';
import type { Grant } from '../../contracts/grants.ts';
import { listAll } from '../components/list-all.ts';
import { useMember } from '../groups/useMember.ts';

/** One of the two is set. */
export type Holder = Partial<Pick<Grant, 'userId' | 'groupId'>>;

/**
 * The data sources that a group, or a user and their groups, hold a live grant on. Each is named as
 * in "Sales (through the group Analysts)". Nothing is given until they are known.
 */
export function useSources({ userId, groupId }: Holder): string[] | undefined {
  const dataProvider = useDataProvider();
  const user = useMember(userId);
  const { data: grants } = useQuery({
    queryKey: ['source-grants'],
    queryFn: () =>
      listAll<Grant>(dataProvider, 'access-control', { filter: { resourceType: 'data_source' } }),
    gcTime: 0,
  });
  if (!grants || (userId && !user)) return undefined;
  const holderIds = new Set([userId ?? groupId, ...(user?.groups ?? []).map(({ id }) => id)]);
  return grants
    .filter((grant) => !grant.expired && holderIds.has(grant.groupId ?? grant.userId))
    .map(({ resourceName, groupName }) =>
      userId && groupName ? `${resourceName} (through the group ${groupName})` : resourceName,
    )
    .sort();
}
