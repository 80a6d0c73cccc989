import { isDeepStrictEqual } from 'node:util';
import { isFromData } from '../../contracts/splits.ts';
import type { Series } from '../../core/deliveries/reach.ts';
import type { ResendSubject } from '../../core/deliveries/resend-rows.ts';
import { underLock } from '../../core/runtime/leases.ts';
import { deliveryDecider, deliveryStream } from '../../domain/deliveries.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import { among, matching } from '../engine/conditions.ts';
import type { CoreWithModels, ReadModels } from '../engine/read-models.ts';
import { deliveries } from './deliveries.ts';

type ById = Map<string, DeliveryState>;

function byRequest(a: DeliveryState, b: DeliveryState): number {
  return a.requestPosition < b.requestPosition ? -1 : 1;
}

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

/** Whoever got their statement from a later run must not get it again from a resend of an earlier one. */
async function withLaterRuns(models: ReadModels, series: Series): Promise<Series> {
  const [first] = series;
  if (!first?.fromData) return series;
  const { reportId, startDate, endDate, parameters, requestPosition } = first;
  const later = await models.find(deliveries, {
    where: [
      ...matching({ reportId, startDate, endDate }),
      { op: 'gt', field: 'requestPosition', value: requestPosition },
    ],
  });
  const all = new Map(series.map((each) => [each.id, each]));
  for (const each of later.sort(byRequest)) {
    const hasBegun = each.split !== null || each.status === 'queued' || each.status === 'running';
    const isSameRun =
      each.fromData && !each.isVoid && hasBegun && isDeepStrictEqual(each.parameters, parameters);
    if (!all.has(each.id) && (each.resendOf ? all.has(each.resendOf) : isSameRun))
      all.set(each.id, each);
  }
  return [...all.values()].sort(byRequest);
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

  for (const delivery of [...known.values()].sort(byRequest)) seriesOf(delivery).push(delivery);
  for (const { id } of wanted) byId.set(id, await withLaterRuns(models, byId.get(id) ?? []));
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

/** Resends to recipients from the data take turns, and each sees those before it. Two at once would both go to all who lack the mail. */
export function inResendTurn<T>(
  core: CoreWithModels,
  { delivery, report, series }: ResendSubject,
  work: (series: Series) => Promise<T>,
): Promise<T> {
  if (!isFromData(report.definition)) return work(series);
  return underLock(core, `resend/${report.id}`, async () => {
    await core.models.current();
    return work(await loadSeries(core, delivery));
  });
}
