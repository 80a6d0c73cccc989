import { useGetManyAggregate } from 'react-admin';
import { fullName, type User } from '../../contracts/users.ts';

/** A user's name, or their id until it has come. Those on one screen are fetched together. */
export function UserName({ id }: { id: string }): string {
  const [user] = useGetManyAggregate<User>('users', { ids: [id] }).data ?? [];
  return user ? fullName(user) : id;
}
