import type { AuditEvent } from '../../../contracts/audit.ts';
import { request, withQuery } from '../../api/request.ts';
import { shifted } from '../time.ts';
import { type AuditFilter, auditPath } from '../useAuditList.ts';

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

interface Found {
  events: AuditEvent[];
  total: number;
}

function findOne(filter: AuditFilter, order: 'ASC' | 'DESC', index = 0): Promise<Found> {
  const path = auditPath('events', { filter: { ...filter, affectsAccess: true } });
  return request('GET', withQuery(path, { sort: ['at', order], range: [index, index] }));
}

export async function positionAt(at: string | undefined): Promise<Position> {
  const [past, future] = await Promise.all([
    findOne({ to: at }, 'DESC'),
    at ? findOne({ from: shifted(at, 1) }, 'ASC') : undefined,
  ]);
  const [latest] = past.events;
  const earlier = latest && (await findOne({ to: shifted(latest.at, -1) }, 'DESC'));
  return {
    step: past.total,
    steps: past.total + (future?.total ?? 0),
    latest,
    previous: earlier?.events[0]?.at,
    next: future?.events[0]?.at,
  };
}

/** Steps count from 1. */
export async function instantOfStep(step: number): Promise<string | undefined> {
  return (await findOne({}, 'ASC', step - 1)).events[0]?.at;
}
