import { maySeeBatch } from '../../contracts/access.ts';
import { notFound } from '../../contracts/errors.ts';
import { findBatch } from '../../core/batches/find.ts';
import type { Batch } from '../../domain/batches.ts';
import type { Guard } from '../http/route.ts';

export const onBatch: Guard<Batch> = {
  who: 'The uploader and admins',
  async check({ api, caller, id }) {
    const batch = await findBatch(api, id);
    if (!batch || !maySeeBatch(caller.account, batch.userId)) throw notFound('Batch');
    return batch;
  },
};
