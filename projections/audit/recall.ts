import type { Recall } from '../../core/seals/witnesses.ts';
import type { ReadModels } from '../engine/read-models.ts';
import { feed } from './feed.ts';

/** More than the log gives in one batch, so that only a great loss is cut short. */
const MOST_RECALLED = 10_000;

/** The feed as a witness of what the log once held. It knows nothing until it is built. */
export function recallFrom(models: ReadModels): Recall {
  return async (after, until) => {
    if (!(await models.built())) return [];
    return models.find(feed, {
      where: [
        { op: 'gt', field: 'id', value: after },
        { op: 'lte', field: 'id', value: until },
      ],
      limit: MOST_RECALLED,
    });
  };
}
