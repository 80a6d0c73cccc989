import { useQuery } from '@tanstack/react-query';
import { DateTime } from 'luxon';
import { useEffect, useRef } from 'react';
import { type DataProvider, useDataProvider } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import type { AccessLevel, Grant, ResourceType } from '../../contracts/grants.ts';

interface TypedTerms {
  accessLevel: AccessLevel;
  expiresAt: string;
  reason: string;
}

export interface GrantValues extends TypedTerms {
  userId: string | null;
  resourceType: ResourceType;
  resourceId: string | null;
  /** The grant that the form shows as the one it replaces. */
  held: Grant | null;
}

/** A grant's terms as the inputs show them, or those that a new grant starts with. */
export function termsOf(grant: Grant | null): TypedTerms {
  const expiry = grant?.expiresAt ? DateTime.fromISO(grant.expiresAt, { locale: 'en-US' }) : null;
  return {
    accessLevel: grant?.accessLevel ?? 'read',
    expiresAt: expiry?.toFormat("yyyy-MM-dd'T'HH:mm") ?? '',
    reason: grant?.reason ?? '',
  };
}

/** The input shows no seconds and no offset, so an expiry that was left alone is sent as stored. */
export function expiryOf({ expiresAt, held }: GrantValues): string | null {
  if (held && expiresAt === termsOf(held).expiresAt) return held.expiresAt;
  // What is not a date goes on as typed, for the contract to refuse.
  return expiresAt ? (new Date(expiresAt).toJSON() ?? expiresAt) : null;
}

export async function findGrant(
  dataProvider: DataProvider,
  userId: string,
  resourceId: string,
): Promise<Grant | null> {
  const { data } = await dataProvider.getList<Grant>('access-control', {
    filter: { userId, resourceId },
  });
  return data[0] ?? null;
}

interface HeldGrant {
  held: Grant | null;
  onExpiryTyped: (isEmpty: boolean) => void;
}

/** Looks up the grant that the form would replace, and fills in the terms that were not changed. */
export function useHeldGrant(): HeldGrant {
  // A changed term stays the admin's, even after a grant that happens to have the same.
  const changed = useRef<Partial<Record<keyof TypedTerms, boolean>>>({});
  const dataProvider = useDataProvider();
  const { getValues, setValue } = useFormContext<GrantValues>();
  const [userId, resourceId, held] = useWatch<GrantValues, ['userId', 'resourceId', 'held']>({
    name: ['userId', 'resourceId', 'held'],
  });
  const { data } = useQuery({
    queryKey: ['held-grant', userId, resourceId],
    queryFn: () => (userId && resourceId ? findGrant(dataProvider, userId, resourceId) : null),
    gcTime: 0,
  });
  useEffect(() => {
    if (data === undefined) return;
    const shown = getValues('held');
    // The terms of a grant that was revoked meanwhile stay, so that its expiry is not lost unseen.
    const wasRevoked = !data && shown?.userId === userId && shown?.resourceId === resourceId;
    const [before, after] = [termsOf(shown), termsOf(wasRevoked ? shown : data)];
    for (const name of ['accessLevel', 'expiresAt', 'reason'] as const) {
      changed.current[name] ||= getValues(name) !== before[name];
      if (!changed.current[name]) setValue(name, after[name]);
    }
    setValue('held', data);
  }, [data, userId, resourceId, getValues, setValue]);
  return {
    held,
    onExpiryTyped(isEmpty) {
      changed.current.expiresAt = !isEmpty;
    },
  };
}
