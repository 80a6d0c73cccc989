import { type Delivery, type DeliveryEvent, deliveryMessages } from '../../contracts/deliveries.ts';
import { busy, conflict } from '../../contracts/errors.ts';
import { reportMessages } from '../../contracts/reports.ts';
import { type Period, periodEndedBy, type Slot } from '../../contracts/schedule.ts';
import { type Clock, isoNow } from '../../core/clock/clock.ts';
import {
  type DeliveryCommand,
  deliveryDecider,
  deliveryStream,
} from '../../core/deliveries/decider.ts';
import { writtenBefore } from '../../core/journal/cause.ts';
import type { AutoMail } from '../../core/reports.ts';
import { deliveries } from '../../projections/deliveries.ts';
import { matching } from '../../projections/engine/conditions.ts';
import type { Api } from '../api.ts';
import type { Request } from '../http/route.ts';
import { presentDelivery } from './present.ts';
import { loadSeries } from './series.ts';

export function checkActive({ isActive }: AutoMail): void {
  if (!isActive) throw conflict('inactive', reportMessages.inactive);
}

/** What is sent is what the sender saw, if they say which version of the report that was. */
export function checkAsShown({ version }: AutoMail, shown: number | undefined): void {
  if (shown === undefined || shown === version) return;
  throw conflict('stale_version', deliveryMessages.reportChanged);
}

/** Now, for the dates given or else for the period that has just ended. */
export function slotNow(
  clock: Clock,
  { definition }: AutoMail,
  { startDate, endDate }: Partial<Period>,
): Slot {
  const at = isoNow(clock);
  return { at, ...(startDate && endDate ? { startDate, endDate } : periodEndedBy(definition, at)) };
}

/** Read models that are behind count too few, and so never stand in the way of a mail. */
async function checkRoom({ models, config }: Api, { id: reportId }: AutoMail): Promise<void> {
  const { maxWaitingRuns } = config.limits;
  const where = [
    ...matching({ reportId, trigger: ['manual', 'test', 'resend'] }),
    { op: 'gt', field: 'dueAt', value: '' } as const,
  ];
  if (!(await models.built()) || (await models.count(deliveries, where)) < maxWaitingRuns) return;
  throw busy(
    `Too many deliveries of this report are unfinished: the limit is ${maxWaitingRuns} (MAX_WAITING_RUNS).`,
  );
}

/** Starts a delivery that someone asked for. A repeat gets the first, whatever has changed since. */
export async function startDelivery(
  request: Pick<Request, 'api' | 'caller' | 'cause'>,
  report: AutoMail,
  commandFor: (deliveryId: string) => DeliveryCommand | Promise<DeliveryCommand>,
): Promise<Delivery> {
  const { api, cause } = request;
  const stream = deliveryStream(cause.commandId);
  const history = cause.digest ? await api.journal.read<DeliveryEvent>(stream) : [];
  let delivery = history.reduce(deliveryDecider.evolve, null);
  if (writtenBefore(history, cause).length === 0) {
    const command = await commandFor(cause.commandId);
    await checkRoom(api, report);
    delivery = (await api.journal.execute(stream, deliveryDecider, command, cause)).state;
  }
  if (!delivery) throw new Error(`${stream} was not started`);
  return presentDelivery(request, delivery, report, await loadSeries(api, delivery));
}
