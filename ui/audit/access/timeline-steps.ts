import type { DataProvider, GetListResult } from 'react-admin';
import type { AuditEvent } from '../../../contracts/audit.ts';
import type { AuditFilter } from '../AuditPanel.tsx';
import { shifted } from '../time.ts';

/** Where an instant lies among the events that changed someone's access. */
export interface Position {
  /** How many have happened. */
  step: number;
  steps: number;
  latest: AuditEvent | undefined;
  /** The instants of the neighbouring steps. Events of one instant make one step. */
  previous: string | undefined;
  next: string | undefined;
}

/** One of the events that affect access, counted from 1, and how many there are. */
function findOne(
  provider: DataProvider,
  filter: AuditFilter,
  order: 'ASC' | 'DESC',
  page = 1,
): Promise<GetListResult<AuditEvent>> {
  return provider.getList<AuditEvent>('audit/events', {
    filter: { ...filter, affectsAccess: true },
    sort: { field: 'at', order },
    pagination: { page, perPage: 1 },
  });
}

export async function positionAt(
  provider: DataProvider,
  at: string | undefined,
): Promise<Position> {
  const [past, future] = await Promise.all([
    findOne(provider, { to: at }, 'DESC'),
    at ? findOne(provider, { from: shifted(at, 1) }, 'ASC') : undefined,
  ]);
  const [latest] = past.data;
  const earlier = latest && (await findOne(provider, { to: shifted(latest.at, -1) }, 'DESC'));
  const step = past.total ?? 0;
  return {
    step,
    steps: step + (future?.total ?? 0),
    latest,
    previous: earlier?.data[0]?.at,
    next: future?.data[0]?.at,
  };
}

export async function instantOfStep(
  provider: DataProvider,
  step: number,
): Promise<string | undefined> {
  return (await findOne(provider, {}, 'ASC', step)).data[0]?.at;
}
