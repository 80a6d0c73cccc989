import { appendBytes, type EventLog, MAX_APPEND_BYTES } from '../../adapters/event-log/port.ts';
import type { ArchivedEvent } from './format.ts';

interface Run {
  stream: string;
  expectedRevision: number;
  events: ArchivedEvent[];
  bytes: number;
}

/** Neighbours in one stream go together, as far as an append can hold them. */
function runsOf(events: ArchivedEvent[]): Run[] {
  const runs: Run[] = [];
  for (const event of events) {
    const { stream, revision } = event;
    const bytes = appendBytes(event);
    const last = runs.at(-1);
    if (last?.stream === stream && last.bytes + bytes < MAX_APPEND_BYTES) {
      last.events.push(event);
      last.bytes += bytes;
    } else {
      runs.push({ stream, expectedRevision: revision - 1, events: [event], bytes });
    }
  }
  return runs;
}

/**
 * Appends events in exactly their old order, across streams too: read models fold several streams
 * into one record, and the audit trail lists events as they lie in the log.
 */
export async function appendInOrder(
  log: EventLog,
  events: ArchivedEvent[],
  logKeepsCallOrder: boolean,
): Promise<void> {
  const append = (run: Run): Promise<unknown> =>
    log.append(run.stream, run.expectedRevision, run.events);
  if (logKeepsCallOrder) await Promise.all(runsOf(events).map(append));
  else for (const run of runsOf(events)) await append(run);
}
