import { randomUUID } from 'node:crypto';
import type { AutoMailDefinition } from '../contracts/auto-mail.ts';
import type { Core } from '../core/core.ts';
import {
  type DeliveryCommand,
  deliveryDecider,
  deliveryStream,
} from '../core/deliveries/decider.ts';
import type { DeliveryState } from '../core/deliveries/state.ts';
import { atVersion } from '../core/deliveries/versions.ts';
import { causedBy } from '../core/journal/cause.ts';
import { type AutoMail, reportStream } from '../core/reports.ts';
import { persistently } from '../core/runtime/persist.ts';
import { tailOf } from './tail.ts';

/** One delivery in a mailer's hands. */
export interface Job {
  claimId: string;
  /** Aborts when the lease is lost, or the time to finish is up. */
  signal: AbortSignal;
  /** As it was last read or written. */
  delivery(): DeliveryState;
  refresh(): Promise<void>;
  /** Waits out an outage of the log, because a send that is not recorded is repeated. */
  execute(command: DeliveryCommand): Promise<void>;
  /**
   * The report as it is now, and its definition at the delivery's version. A resend's has today's
   * address lists, since it can go to an address that was added or moved to BCC since.
   */
  report(): Promise<{ current: AutoMail; definition: AutoMailDefinition }>;
}

function reportReader(
  { journal }: Core,
  { reportId, reportVersion, trigger }: DeliveryState,
): Job['report'] {
  const tail = tailOf(journal, reportStream('auto_mail', reportId), atVersion(reportVersion));
  return async () => {
    const { current, asked } = await tail.refresh();
    if (!current || !asked) {
      throw new Error(`Report ${reportId} has no version ${reportVersion}`);
    }
    if (trigger !== 'resend') return { current, definition: asked.definition };
    const { mailTo, mailCc, mailBcc } = current.definition;
    return { current, definition: { ...asked.definition, mailTo, mailCc, mailBcc } };
  };
}

/** `null` if the log has no such delivery. */
export async function openJob(core: Core, id: string, signal: AbortSignal): Promise<Job | null> {
  const { journal, tasks } = core;
  const stream = deliveryStream(id);
  const tail = tailOf(journal, stream, deliveryDecider);
  const first = await tail.refresh();
  if (!first) return null;

  function execute(command: DeliveryCommand): Promise<void> {
    let tries = 0;
    const append = async (): Promise<void> => {
      if (tries++ > 0) await tail.refresh();
      const events = deliveryDecider.decide(command, tail.state);
      tail.apply(await journal.append(stream, tail.tip, events, causedBy()));
    };
    return persistently(tasks, () => journal.contend(stream, append));
  }

  return {
    claimId: randomUUID(),
    signal,
    delivery: () => tail.state ?? first,
    refresh: async () => void (await tail.refresh()),
    execute,
    report: reportReader(core, first),
  };
}
