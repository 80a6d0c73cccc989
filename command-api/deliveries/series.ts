import { deliveryDecider, deliveryStream } from '../../core/deliveries/decider.ts';
import type { Series } from '../../core/deliveries/reach.ts';
import type { DeliveryState } from '../../core/deliveries/state.ts';
import { seriesById } from '../../projections/delivery-series.ts';
import type { Api } from '../api.ts';

/** Only the read models know a delivery's resends. Those that can still change are read from the log. */
export async function loadSeries(
  { models, journal }: Api,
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
