import type { Seal } from '../../contracts/audit.ts';
import type { Projection } from '../engine/projection.ts';

export const seals: Projection<Seal> = {
  name: 'seals',
  version: 1,
  indexes: [['number']],
  changes(event) {
    if (event.type !== 'SealCompleted') return [];
    const { id, at, hash: digest } = event;
    const { number, events } = event.data;
    return [{ id, apply: () => ({ id, number, at, events, digest }) }];
  },
};
