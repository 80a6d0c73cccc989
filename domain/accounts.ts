// One account, as its events leave it. The `access` stream, the user list and the audit all fold this.
import type { Actor, Recorded } from '../contracts/envelope.ts';
import { identityKey, type Profile, type UserEvent } from '../contracts/users.ts';

export interface Account extends Profile {
  id: string;
  isActive: boolean;
  awaitsApproval: boolean;
  /** An admin set the address, or a link that was mailed to it was used. Anyone can register any. */
  emailProof: 'admin' | 'link' | null;
  credentialId: string | null;
  passwordSetAt: string | null;
  /** The revision of the event that last ended its sign-ins. A token from before it is dead. */
  signInEpoch: number;
  createdAt: string;
  version: number;
}

export function actorOf({ id, username }: Account): Actor {
  return { id, username };
}

export function createdAccount(event: Recorded<UserEvent & { type: 'UserCreated' }>): Account {
  const { userId, via, ...fields } = event.data;
  return {
    ...fields,
    id: userId,
    awaitsApproval: via === 'registration' && !fields.isActive,
    emailProof: via === 'registration' ? null : 'admin',
    passwordSetAt: fields.credentialId ? event.at : null,
    signInEpoch: event.revision,
    createdAt: event.at,
    version: 1,
  };
}

export function evolveAccount(account: Account | null, event: Recorded<UserEvent>): Account | null {
  if (event.type === 'UserCreated') return createdAccount(event);
  if (!account || event.type === 'UserDeleted') return null;
  const edited = { ...account, version: event.data.version };
  switch (event.type) {
    case 'UserUpdated': {
      const { after } = event.data;
      // Mending its letter case is not vouching for an address.
      const isOther = identityKey(after.email ?? account.email) !== identityKey(account.email);
      return { ...edited, ...after, emailProof: isOther ? 'admin' : account.emailProof };
    }
    case 'UserActivated':
      return { ...edited, isActive: true, awaitsApproval: false };
    case 'UserDeactivated':
      return { ...edited, isActive: false, signInEpoch: event.revision };
    case 'PasswordChanged':
      return {
        ...edited,
        credentialId: event.data.credentialId,
        emailProof: account.emailProof ?? (event.data.via === 'reset' ? 'link' : null),
        passwordSetAt: event.at,
        signInEpoch: event.revision,
      };
  }
}
