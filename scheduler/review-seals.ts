import { causedBy } from '../core/journal/cause.ts';
import { sealReview } from '../core/reviews/sign.ts';
import { recallFrom } from '../projections/audit/feed.ts';
import { matching } from '../projections/engine/conditions.ts';
import type { CoreWithModels } from '../projections/engine/read-models.ts';
import { reviews } from '../projections/reviews/reviews.ts';

const SWEEP_MS = 10_000;

/** A review's signature and its seal are two appends, and a crash can come between them. */
export function startReviewSealer(core: CoreWithModels): void {
  const { tasks, models } = core;
  tasks.repeat('Sealing signed reviews', SWEEP_MS, async () => {
    if (!(await models.built())) return;
    for (const { id } of await models.find(reviews, { where: matching({ awaitsSeal: true }) }))
      await sealReview(core, id, { recall: recallFrom(models), cause: causedBy() });
  });
}
