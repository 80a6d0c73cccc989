import { fullName } from '../../contracts/users.ts';
import { useMember } from './useMember.ts';

/** A user's name, or their id until it has come. `exact` adds the username, which no other has. */
export function UserName({ id, exact }: { id: string; exact?: boolean }): string {
  const user = useMember(id);
  if (!user) return id;
  return exact ? `${fullName(user)} (${user.username})` : fullName(user);
}
