import { notFound } from '../../contracts/errors.ts';
import { type Batch, findBatch } from '../../core/batches/decider.ts';
import { isAdmin } from '../http/guards.ts';
import type { Guard } from '../http/route.ts';

export const onBatch: Guard<Batch> = {
  who: 'The uploader and admins',
  async check({ api, caller, id }) {
    const batch = await findBatch(api, id);
    if (!batch || !(isAdmin(caller) || batch.userId === caller.account.id)) throw notFound('Batch');
    return batch;
  },
};
