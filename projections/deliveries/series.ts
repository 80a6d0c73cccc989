import type { Series } from '../../core/deliveries/reach.ts';
import { deliveryDecider, deliveryStream } from '../../domain/deliveries.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import { among } from '../engine/conditions.ts';
import type { CoreWithModels, ReadModels } from '../engine/read-models.ts';
import { deliveries } from './deliveries.ts';

type ById = Map<string, DeliveryState>;

/** Adds the deliveries that these are resends of, the resends of those and of these, and so on. */
async function withRelatives(models: ReadModels, start: DeliveryState[]): Promise<ById> {
  const known: ById = new Map();
  let found = start;
  while (found.length > 0) {
    for (const delivery of found) known.set(delivery.id, delivery);
    const ids = found.map(({ id }) => id);
    const earlierIds = found.flatMap(({ resendOf }) => resendOf ?? []);
    const relatives = await Promise.all([
      models.get(deliveries, [...new Set(earlierIds)]),
      models.find(deliveries, { where: among('resendOf', ids) }),
    ]);
    found = relatives.flat().filter(({ id }) => !known.has(id));
  }
  return known;
}

/** The series of each of these deliveries, by their ids. */
export async function seriesById(
  models: ReadModels,
  wanted: DeliveryState[],
): Promise<Map<string, Series>> {
  const known = await withRelatives(models, wanted);
  const byId = new Map<string, Series>();

  function seriesOf({ id, resendOf }: DeliveryState): Series {
    const earlier = resendOf === null ? undefined : known.get(resendOf);
    const series = byId.get(id) ?? (earlier ? seriesOf(earlier) : []);
    byId.set(id, series);
    return series;
  }

  const inOrder = [...known.values()].sort((a, b) =>
    a.requestPosition < b.requestPosition ? -1 : 1,
  );
  for (const delivery of inOrder) seriesOf(delivery).push(delivery);
  return byId;
}

/** Only the read models know a delivery's resends. Those that can still change are read from the log. */
export async function loadSeries(
  { models, journal }: CoreWithModels,
  delivery: DeliveryState,
): Promise<Series> {
  const found = (await models.built()) ? await seriesById(models, [delivery]) : undefined;
  const series = found?.get(delivery.id) ?? [delivery];
  return Promise.all(
    series.map(async (each) => {
      if (each.finishedAt || each.id === delivery.id) return each;
      return (await journal.load(deliveryStream(each.id), deliveryDecider)) ?? each;
    }),
  );
}
