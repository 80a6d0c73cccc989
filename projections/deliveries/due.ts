import { START } from '../../adapters/event-log/port.ts';
import { isoNow } from '../../core/clock/clock.ts';
import type { Core } from '../../core/core.ts';
import { latestTry } from '../../domain/retries.ts';
import { between, matching } from '../engine/conditions.ts';
import type { ReadModels } from '../engine/read-models.ts';
import { wakeOf } from '../relay.ts';
import { deliveries } from './deliveries.ts';

const MOST_AT_ONCE = 2000;
const NOT_WAITING = { op: 'ne', field: 'status', value: 'waiting' } as const;

async function* waitingIds(models: ReadModels): AsyncGenerator<string> {
  const where = matching({ status: 'waiting' });
  for (let offset = 0; ; offset += MOST_AT_ONCE) {
    const page = await models.find(deliveries, { where, offset, limit: MOST_AT_ONCE });
    yield* page.map(({ id }) => id);
    if (page.length < MOST_AT_ONCE) return;
  }
}

/**
 * The mailers' sweep: the ids of deliveries that may need work. It also reads, once, whatever the
 * read models do not hold yet, so mail goes out while the projections and their relay are stopped.
 */
export function dueDeliveries(
  { log, reads, clock, config }: Pick<Core, 'log' | 'reads' | 'clock' | 'config'>,
  models: ReadModels,
): () => AsyncIterable<string> {
  let seen = START;
  let waitingListedAt = -Infinity;
  return async function* () {
    const head = await reads.head();
    if (!head) return;
    const after = head.checkpoint > seen ? head.checkpoint : seen;
    for await (const batch of log.readAll({ after })) {
      yield* batch.flatMap((event) => wakeOf(event)?.deliveryId ?? []);
      seen = batch.at(-1)?.position ?? seen;
    }
    if (!(await models.built())) return;
    const at = isoNow(clock);
    const fromWrongClock = [...between('dueAt', latestTry(at), undefined), NOT_WAITING];
    for (const where of [between('dueAt', undefined, at), fromWrongClock]) {
      const sort = { field: 'dueAt', direction: 'asc' } as const;
      const due = await models.find(deliveries, { where, sort, limit: MOST_AT_ONCE });
      yield* due.map(({ id }) => id);
    }
    // A mailer keeps checking those that it knows. This finds those of one that has stopped.
    if (clock.uptime() - waitingListedAt < config.limits.waitPollSeconds * 1000) return;
    yield* waitingIds(models);
    waitingListedAt = clock.uptime();
  };
}
