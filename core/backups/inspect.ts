import type { Readable } from 'node:stream';
import { NO_STREAM, START } from '../../adapters/event-log/port.ts';
import { messageOf } from '../../contracts/errors.ts';
import { unwrap } from '../journal/envelope.ts';
import type { Keys } from '../keys.ts';
import { type ArchivedEvent, type Checksum, type Manifest, signatureOf } from './format.ts';
import { readArchive, skip } from './read-archive.ts';

export interface Inspection {
  manifest: Manifest;
  checksum: Checksum;
  events: number;
  files: number;
  /** How many vault records only the archive's key can open. */
  secrets: number;
  includesWarehouse: boolean;
}

/** Why no store would take this event, or no read model. */
function obstacleTo(event: ArchivedEvent, previousRevision: number): string | null {
  if (event.revision !== previousRevision + 1)
    return `The log lacked event ${previousRevision + 1} of ${event.stream} when it was backed up`;
  try {
    unwrap({ ...event, position: START });
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

/** Reads a whole archive and writes nothing. Throws unless all of it can be restored. */
export async function inspectArchive(archive: Readable): Promise<Inspection> {
  const found = { events: 0, files: 0, secrets: 0, includesWarehouse: false };
  const revisions = new Map<string, number>();
  // Held back until the checksum is known, since damage is the likelier cause.
  let obstacle: string | null = null;
  const frame = await readArchive(archive, {
    events(events) {
      found.events += events.length;
      for (const event of events) {
        obstacle ??= obstacleTo(event, revisions.get(event.stream) ?? NO_STREAM);
        revisions.set(event.stream, event.revision);
      }
    },
    vault(records) {
      found.secrets += records.filter(({ value }) => value.kind === 'secret').length;
    },
    file(_id, entry) {
      found.files += 1;
      return skip(entry);
    },
    warehouse(entry) {
      found.includesWarehouse = true;
      return skip(entry);
    },
  });
  if (obstacle) throw new Error(`The archive cannot be restored. ${obstacle}`);
  return { ...frame, ...found };
}

/** Whether the archive was made under these keys. Throws if it was, and has been edited since. */
export function isKeyOf(keys: Keys, { manifest, checksum }: Inspection): boolean {
  if (manifest.keyId !== keys.id) return false;
  if (checksum.signature === signatureOf(keys, checksum.sha256)) return true;
  throw new Error('The archive was altered after it was made: its signature does not match');
}
