import { useQuery } from '@tanstack/react-query';
import { type ReactNode, Suspense, useState } from 'react';
import { useDataProvider } from 'react-admin';
import type { Leaver } from '../../contracts/leavers.ts';
import { LIVE_REFRESH_MS } from '../api/hooks.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { listAll } from '../components/list-all.ts';
import { onDemand } from '../components/onDemand.tsx';

/** It brings the pickers and forms, which the first screen can do without. */
const LeaverRows = onDemand(() => import('./LeaverRows.tsx'));

/**
 * Tells admins of everyone who answers for reports that they may no longer edit, whatever took the
 * right away. It shows nothing while there is nobody, or the list cannot be had.
 */
export function LeaversPanel(): ReactNode {
  const dataProvider = useDataProvider();
  const [chosen, setChosen] = useState<Leaver | null>(null);
  const { data, error } = useQuery({
    queryKey: ['leavers'],
    queryFn: () =>
      listAll<Leaver>(dataProvider, 'leavers', { sort: { field: 'outsideCount', order: 'DESC' } }),
    enabled: useCurrentUser().may('manageUsers'),
    refetchInterval: LIVE_REFRESH_MS,
  });
  const leavers = data && !error ? data : [];
  if (leavers.length === 0 && !chosen) return null;
  return (
    <Suspense>
      <LeaverRows leavers={leavers} chosen={chosen} setChosen={setChosen} />
    </Suspense>
  );
}
