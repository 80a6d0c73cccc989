import { useGetManyAggregate } from 'react-admin';
import type { ManagedUser } from '../../contracts/users.ts';

/** A user with their groups, once they have come. Those on one screen are fetched together. */
export function useMember(id: string | null | undefined): ManagedUser | undefined {
  const ids = id ? [id] : [];
  const { data } = useGetManyAggregate<ManagedUser>('users', { ids }, { enabled: Boolean(id) });
  return data?.find((user) => user.id === id);
}
