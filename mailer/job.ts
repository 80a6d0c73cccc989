import { randomUUID } from 'node:crypto';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Position } from '../adapters/event-log/port.ts';
import type { AutoMailDefinition } from '../contracts/auto-mail.ts';
import type { Core } from '../core/core.ts';
import { causedBy } from '../core/journal/cause.ts';
import { atVersion } from '../core/reports/versions.ts';
import { persistently } from '../core/runtime/tasks.ts';
import {
  type DeliveryCommand,
  deliveryDecider,
  type DeliveryState,
  deliveryStream,
} from '../domain/deliveries.ts';
import { type AutoMail, reportStream } from '../domain/reports.ts';
import { type Pace, pacer } from './pace.ts';

/** What the mailer's parts work with. */
export interface Mailer extends Core {
  pace: Pace;
  /** Attachments are held in memory, so only a few large mails are made at a time. */
  largeMails: LimitFunction;
  isFromBackup(delivery: DeliveryState): boolean;
}

/** `restoredUpTo` is where the events from a backup end. */
export function createMailer(core: Core, restoredUpTo: Position): Mailer {
  return {
    ...core,
    pace: pacer(core),
    largeMails: pLimit(2),
    isFromBackup: ({ requestPosition }) => requestPosition < restoredUpTo,
  };
}

/** A delivery that this mailer holds the lease on. */
export interface Job {
  claimId: string;
  /** Aborts when the lease is lost, or the time to finish is up. */
  signal: AbortSignal;
  /** As it was last read or written. */
  delivery(): DeliveryState;
  refresh(): Promise<void>;
  /** Waits for the log if it is away, because a mail that is not recorded would be sent again. */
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
  const stream = journal.open(reportStream('auto_mail', reportId), atVersion(reportVersion));
  return async () => {
    const { current, asked } = await stream.refresh();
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
  // A split delivery is checked before each of its mails, so only new events are read each time.
  const stream = journal.open(deliveryStream(id), deliveryDecider, { soleWriter: true });
  const first = await stream.refresh();
  if (!first) return null;

  return {
    claimId: randomUUID(),
    signal,
    delivery: () => stream.known.state ?? first,
    refresh: async () => void (await stream.refresh()),
    execute: async (command) =>
      void (await persistently(tasks, () => stream.execute(deliveryDecider, command, causedBy()))),
    report: reportReader(core, first),
  };
}
