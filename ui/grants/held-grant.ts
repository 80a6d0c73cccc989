import { useQuery } from '@tanstack/react-query';
import { DateTime } from 'luxon';
import { useEffect, useRef } from 'react';
import { type DataProvider, useDataProvider } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import type { AccessLevel, Grant, TargetType } from '../../contracts/grants.ts';

interface TypedTerms {
  accessLevel: AccessLevel;
  /** Counts only while the level is `execute`. */
  runOnly: boolean;
  expiresAt: string;
  reason: string;
}

export interface GrantValues extends TypedTerms {
  userId: string | null;
  groupId: string | null;
  resourceType: TargetType;
  resourceId: string | null;
  /** The grant that the form shows as the one it replaces. */
  held: Grant | null;
}

/** A grant's terms as the inputs show them, or those that a new grant starts with. */
export function termsOf(grant: Grant | null): TypedTerms {
  const expiry = grant?.expiresAt ? DateTime.fromISO(grant.expiresAt, { locale: 'en-US' }) : null;
  return {
    accessLevel: grant && grant.resourceType !== 'data_source' ? grant.accessLevel : 'read',
    runOnly: grant?.accessLevel === 'execute' ? grant.runOnly : true,
    expiresAt: expiry?.toFormat("yyyy-MM-dd'T'HH:mm") ?? '',
    reason: grant?.reason ?? '',
  };
}

/** What is not a date goes on as typed, for the contract to refuse. */
export function typedExpiry(text: string): string | null {
  return text ? (new Date(text).toJSON() ?? text) : null;
}

/** The input shows no seconds and no offset, so an expiry that was left alone is sent as stored. */
export function expiryOf({ expiresAt, held }: GrantValues): string | null {
  if (held && expiresAt === termsOf(held).expiresAt) return held.expiresAt;
  return typedExpiry(expiresAt);
}

export async function findGrant(
  dataProvider: DataProvider,
  { userId, groupId, resourceId }: Pick<GrantValues, 'userId' | 'groupId' | 'resourceId'>,
): Promise<Grant | null> {
  if (!resourceId || !(userId || groupId)) return null;
  const { data } = await dataProvider.getList<Grant>('access-control', {
    filter: groupId ? { groupId, resourceId } : { userId, resourceId },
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
  const { control, getValues, setValue } = useFormContext<GrantValues>();
  const [userId, groupId, resourceId, held] = useWatch({
    control,
    name: ['userId', 'groupId', 'resourceId', 'held'],
  });
  const { data } = useQuery({
    queryKey: ['held-grant', userId, groupId, resourceId],
    queryFn: () => findGrant(dataProvider, { userId, groupId, resourceId }),
    gcTime: 0,
  });
  useEffect(() => {
    if (data === undefined) return;
    const shown = getValues('held');
    // The terms of a grant that was revoked meanwhile stay, so that its expiry is not lost unseen.
    const isSameHolder = shown?.userId === userId && shown?.groupId === groupId;
    const wasRevoked = !data && isSameHolder && shown?.resourceId === resourceId;
    const [before, after] = [termsOf(shown), termsOf(wasRevoked ? shown : data)];
    for (const name of ['accessLevel', 'runOnly', 'expiresAt', 'reason'] as const) {
      changed.current[name] ||= getValues(name) !== before[name];
      if (!changed.current[name]) setValue(name, after[name]);
    }
    setValue('held', data);
  }, [data, userId, groupId, resourceId, getValues, setValue]);
  return {
    held,
    onExpiryTyped(isEmpty) {
      changed.current.expiresAt = !isEmpty;
    },
  };
}
