import { createHash, type Hash } from 'node:crypto';
import type { EventLog, StoredEvent } from '../../adapters/event-log/port.ts';
import { INSTALLATION_STREAM, installationEvents } from '../../contracts/installation.ts';
import { parsed } from '../../contracts/validation.ts';
import type { Core } from '../core.ts';
import { isAuthentic, storedHash } from './raw.ts';

/** A restore under a new key. The history before it was signed with a key that is gone. */
export interface KeyChange {
  event: StoredEvent;
  inherited: string | undefined;
}

export function addToDigest(digest: Hash, event: StoredEvent): void {
  const { stream, revision, id, type, data, metadata } = event;
  digest.update(JSON.stringify([stream, revision, id, type, data, metadata]));
}

/** The digest of the whole log, which a restore under a new key signs as `inherited`. */
export async function digestOfLog(log: EventLog): Promise<string> {
  const digest = createHash('sha256');
  for await (const batch of log.readAll()) for (const event of batch) addToDigest(digest, event);
  return digest.digest('hex');
}

/** Only one that the present key signed counts, or anyone could declare history unverifiable. */
export async function lastKeyChange({
  log,
  keys,
}: Pick<Core, 'log' | 'keys'>): Promise<KeyChange | undefined> {
  const events = await log.readStream(INSTALLATION_STREAM);
  const changes = events.flatMap((event, index) => {
    if (event.type !== 'BackupRestored') return [];
    const data = parsed(installationEvents.BackupRestored, event.data);
    const isSound = data?.newKey && isAuthentic(keys, event, storedHash(events[index - 1]));
    return isSound ? { event, inherited: data.inherited } : [];
  });
  return changes.at(-1);
}
