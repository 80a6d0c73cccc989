import type { CoreWithModels } from '../projections/engine/read-models.ts';
import type { RequestMemory } from './http/memory.ts';
import type { Metrics } from './operations/metrics.ts';

/** What routes work with. */
export interface Api extends CoreWithModels {
  metrics: Metrics;
  memory: RequestMemory;
}
