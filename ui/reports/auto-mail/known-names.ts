// The groups and the destinations by name. Only admins can list them.
import { useQuery } from '@tanstack/react-query';
import { useDataProvider } from 'react-admin';
import type { Permission } from '../../../contracts/access.ts';
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { formatCount } from '../../components/format.ts';
import { allRecords } from '../../lists/all-records.ts';
import type { MailGroup } from './audience-wording.ts';

/** By id. `undefined` until they are known, and for someone who may not list them. */
export type Names = ReadonlyMap<string, string> | undefined;

function useNames(resource: string, permission: Permission, isWanted: boolean): Names {
  const dataProvider = useDataProvider();
  const { data } = useQuery({
    queryKey: ['names', resource],
    async queryFn() {
      const all = await allRecords<{ id: string; name: string }>(dataProvider, resource);
      return new Map(all.map(({ id, name }) => [id, name]));
    },
    enabled: useCurrentUser().may(permission) && isWanted,
  });
  return data;
}

export function useGroupNames(isWanted = true): Names {
  return useNames('groups', 'manageGroups', isWanted);
}

export function useDestinationNames(isWanted = true): Names {
  return useNames('destinations', 'manageDestinations', isWanted);
}

/** A report's destinations by name, or else their number. Empty if it has none. */
export function useDestinationsLine({ destinations }: AutoMailReport): string {
  const known = useDestinationNames(destinations.length > 0);
  const names = destinations.flatMap(({ destinationId }) => known?.get(destinationId) ?? []);
  if (names.length === destinations.length) return names.join(', ');
  return formatCount(destinations.length, 'destination');
}

/** Those that a report names for whoever may read it. */
export function namesOfGroups(groups: MailGroup[] = []): Map<string, string> {
  return new Map(groups.flatMap(({ id, name }) => (name === null ? [] : [[id, name]])));
}
