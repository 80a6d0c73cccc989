// What every delivery that someone asks for has in common.
import { deliveryMessages } from '../../contracts/deliveries.ts';
import { busy, conflict } from '../../contracts/errors.ts';
import type { Account } from '../../domain/accounts.ts';
import { type DeliveryCommand, deliveryDecider, deliveryStream } from '../../domain/deliveries.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import type { AutoMail } from '../../domain/reports.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';

/** What is sent is what the sender saw, if they say which version of the report that was. */
export function checkAsShown({ version }: AutoMail, shown: number | undefined): void {
  if (shown === undefined || shown === version) return;
  throw conflict('stale_version', deliveryMessages.reportChanged);
}

/** Who asks for a delivery. */
export interface Sender {
  account: Account;
  /** How many deliveries of the report people asked for and are not finished, by the read models. */
  unfinished: number;
  cause: Cause;
}

/** Starts a delivery that someone asked for. A repeat gets the first, whatever has changed since. */
export async function startDelivery(
  { journal, config }: Core,
  { unfinished, cause }: Sender,
  commandFor: (deliveryId: string) => DeliveryCommand | Promise<DeliveryCommand>,
): Promise<DeliveryState> {
  const { maxWaitingRuns } = config.limits;
  async function prepare(): Promise<DeliveryCommand> {
    const command = await commandFor(cause.commandId);
    if (unfinished < maxWaitingRuns) return command;
    throw busy(
      `Too many deliveries of this report are unfinished: the limit is ${maxWaitingRuns} (MAX_WAITING_RUNS).`,
    );
  }
  const stream = deliveryStream(cause.commandId);
  const { state } = await journal.execute(stream, deliveryDecider, prepare, cause);
  if (!state) throw new Error(`${stream} was not started`);
  return state;
}
