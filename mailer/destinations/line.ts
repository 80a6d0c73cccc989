// The way to one destination, for one attempt.
import { type Connection, DestinationError } from '../../adapters/destinations/port.ts';
import { deliveryMessages } from '../../contracts/deliveries.ts';
import { isChat } from '../../contracts/destinations.ts';
import { splitMessages } from '../../contracts/splits.ts';
import { openDestination } from '../../core/destinations/open.ts';
import { loadDestination } from '../../core/destinations/stored.ts';
import { type DestinationState, isPending } from '../../domain/delivery-state.ts';
import { dropBarred, stillHolds } from '../barred.ts';
import type { Job, Mailer } from '../job.ts';
import type { Shares } from '../shares.ts';
import { composeMessage } from './message.ts';
import type { Named } from './names.ts';

export interface Line {
  /** `barred`: the destination is no longer to get the report. `left`: this mailer must send no more. */
  send(named: Named): Promise<'sent' | 'barred' | 'left'>;
  close(): Promise<void>;
}

/** It connects anew when an admin has changed the destination, since a split report can take hours. */
export function lineTo(
  mailer: Mailer,
  job: Job,
  { definition }: Shares,
  { destinationId, name, formats }: DestinationState,
): Line {
  let open: { connection: Connection; version: number | undefined } | undefined;

  async function close(): Promise<void> {
    await open?.connection.close();
    open = undefined;
  }

  async function send(named: Named): ReturnType<Line['send']> {
    if (mailer.tasks.stopping.aborted) return 'left';
    const found = await loadDestination(mailer, destinationId);
    const takesFiles = !found || !isChat(found.definition.type);
    if (!takesFiles && job.delivery().burst)
      throw new DestinationError(splitMessages.withChat(name), { temporary: false });
    const terms = { destinationId, formats: takesFiles ? formats : [] };
    const { message, noPdf } = await composeMessage(mailer, job, definition, terms, named);
    await dropBarred(mailer, job);
    if (!(await stillHolds(job))) return 'left';
    if (
      !job
        .delivery()
        .destinations.some((each) => each.destinationId === destinationId && isPending(each))
    )
      return 'barred';

    if (open?.version !== found?.version) await close();
    open ??= { connection: await openDestination(mailer, destinationId), version: found?.version };
    await open.connection.send(message, job.signal);
    if (noPdf)
      throw new DestinationError(deliveryMessages.noPdfForDestination, {
        temporary: false,
        detail: noPdf,
      });
    return 'sent';
  }

  return { send: (named) => mailer.destinationTurns(destinationId, () => send(named)), close };
}
