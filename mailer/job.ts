import { randomUUID } from 'node:crypto';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Position } from '../adapters/event-log/port.ts';
import type { AutoMailDefinition } from '../contracts/auto-mail.ts';
import type { ReportEvent } from '../contracts/report-events.ts';
import type { Core } from '../core/core.ts';
import { withMembers } from '../core/deliveries/members.ts';
import { causedBy } from '../core/journal/cause.ts';
import type { Stream } from '../core/journal/stream.ts';
import { atVersion, type Versions } from '../core/reports/versions.ts';
import { persistently } from '../core/runtime/tasks.ts';
import { type DeliveryCommand, deliveryDecider, deliveryStream } from '../domain/deliveries.ts';
import type { DeliveryState } from '../domain/delivery-state.ts';
import { type AutoMail, reportStream } from '../domain/reports.ts';
import { type DestinationTurns, destinationTurns } from './destinations/turns.ts';
import { type Pace, pacer } from './pace.ts';

/** What the mailer needs of the read models. */
export interface History {
  /** The ids of the deliveries that may need work. */
  due(): AsyncIterable<string>;
  /** The latest other delivery whose result the report's readers know, if that can be told. */
  lastSent(delivery: DeliveryState): Promise<DeliveryState | null>;
}

/** What the mailer's parts work with. */
export interface Mailer extends Core {
  history: History;
  pace: Pace;
  /** Attachments are held in memory, so only a few large mails are made at a time. */
  largeMails: LimitFunction;
  /** Deliveries to recipients from the data take turns, mail by mail. Others find only these few ahead of them. */
  splitMails: LimitFunction;
  destinationTurns: DestinationTurns;
  isFromBackup(delivery: DeliveryState): boolean;
}

/** `restoredUpTo` is where the events from a backup end. */
export function createMailer(core: Core, history: History, restoredUpTo: Position): Mailer {
  return {
    ...core,
    history,
    pace: pacer(core),
    largeMails: pLimit(2),
    splitMails: pLimit(4),
    destinationTurns: destinationTurns(),
    isFromBackup: ({ requestPosition }) => requestPosition < restoredUpTo,
  };
}

/** `left` means that this mailer lost its claim or is stopping, and must send no more. */
export type Progress = 'done' | 'left';

/** A stored file never changes, so each has a name of its own. */
export function newFileId(extension: string): string {
  return `results/deliveries/${randomUUID()}.${extension}`;
}

/** A delivery that this mailer holds the lease on. */
export interface Job {
  claimId: string;
  /** Aborts when the lease is lost, or the time to finish is up. */
  signal: AbortSignal;
  /** Gives its place in the backlog's queue to the next delivery, before work that may take hours. */
  leaveQueue(): void;
  /** As it was last read or written. */
  delivery(): DeliveryState;
  refresh(): Promise<void>;
  /** Waits for the log if it is away, because a mail that is not recorded would be sent again. */
  execute(command: DeliveryCommand): Promise<void>;
  /**
   * The report as it is now, and its definition at the delivery's version. A resend's has today's
   * address lists, since it can go to an address that was added or moved to BCC since.
   * Both have the members of their groups in Mail To.
   */
  report(): Promise<{ current: AutoMail; definition: AutoMailDefinition }>;
}

function reportReader(core: Core, delivery: Job['delivery']): Job['report'] {
  const { reportId, trigger } = delivery();
  const open = (version: number): { version: number; stream: Stream<Versions, ReportEvent> } => ({
    version,
    stream: core.journal.open(reportStream('auto_mail', reportId), atVersion(version)),
  });
  let known = open(delivery().reportVersion);
  return async () => {
    // The end of a wait gives the delivery a later version.
    if (known.version !== delivery().reportVersion) known = open(delivery().reportVersion);
    const { current: listed, asked } = await known.stream.refresh();
    if (!listed || !asked) throw new Error(`Report ${reportId} has no version ${known.version}`);
    const current = await withMembers(core, listed);
    if (trigger !== 'resend')
      return { current, definition: (await withMembers(core, asked)).definition };
    const { mailTo, mailCc, mailBcc } = current.definition;
    return { current, definition: { ...asked.definition, mailTo, mailCc, mailBcc } };
  };
}

/** `null` if the log has no such delivery. */
export async function openJob(
  core: Core,
  id: string,
  turn: Pick<Job, 'signal' | 'leaveQueue'>,
): Promise<Job | null> {
  const { journal, tasks } = core;
  // A split delivery is checked before each of its mails, so only new events are read each time.
  const stream = journal.open(deliveryStream(id), deliveryDecider, { soleWriter: true });
  const first = await stream.refresh();
  if (!first) return null;

  const delivery = (): DeliveryState => stream.known.state ?? first;
  return {
    claimId: randomUUID(),
    ...turn,
    delivery,
    refresh: async () => void (await stream.refresh()),
    execute: async (command) =>
      void (await persistently(tasks, () => stream.execute(deliveryDecider, command, causedBy()))),
    report: reportReader(core, delivery),
  };
}
