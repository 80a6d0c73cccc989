import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import {
  appendBytes,
  type EventLog,
  MAX_APPEND_BYTES,
  type Position,
} from '../../adapters/event-log/port.ts';
import { INSTALLATION_STREAM } from '../../contracts/installation.ts';
import type { Core } from '../core.ts';
import { markStores, META, RESTORING } from '../installation.ts';
import { causedBy } from '../journal/cause.ts';
import { digestOfLog } from '../seals/inherited.ts';
import { VAULT } from '../vault/records.ts';
import { trackReferences } from '../vault/references.ts';
import { checkStoresEmpty, restoreUnderWay } from './empty-target.ts';
import type { ArchivedEvent, ArchivedRecord } from './format.ts';
import type { Inspection } from './inspect.ts';
import { damaged, readArchive, skip } from './read-archive.ts';
import type { Entry } from './tar.ts';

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

const RECORDS_AT_ONCE = 50;

export interface Restore {
  /** The archive once more, which `inspection` found sound. */
  archive: Readable;
  inspection: Inspection;
  /** Whether the log stores appends in the order of the calls, so that none need wait for another. */
  logKeepsCallOrder: boolean;
  /** Brings what follows the log up to `end`, while the stores are still marked. */
  catchUp(end: Position): Promise<void>;
}

async function placeWarehouse(file: string, { content }: Entry): Promise<void> {
  const draft = `${file}.restoring`;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(draft, content, { mode: 0o600, flush: true });
  // SQLite would replay an empty predecessor's journal over the new file.
  for (const suffix of ['-wal', '-shm']) await rm(file + suffix, { force: true });
  await rename(draft, file);
}

async function fillVault({ state }: Core, records: ArchivedRecord[]): Promise<void> {
  for (let first = 0; first < records.length; first += RECORDS_AT_ONCE) {
    const some = records.slice(first, first + RECORDS_AT_ONCE);
    await Promise.all(some.map(({ key, value }) => state.set(VAULT, key, value)));
  }
}

/** Fills empty stores. Dead secrets are dropped, and under a new key those that the old encrypted. */
export async function restore(core: Core, options: Restore): Promise<void> {
  const { archive, inspection, logKeepsCallOrder, catchUp } = options;
  const { backupId, takenAt, installationId, keyId } = inspection.manifest;
  const { warehouse } = core.config;
  const newKey = keyId !== core.keys.id;
  const references = trackReferences();
  const isOfUse = ({ key, value }: ArchivedRecord): boolean =>
    references.live.has(key) && !(newKey && value.kind === 'secret');

  await checkStoresEmpty(core);
  if (!(await core.state.add(META, RESTORING, backupId))) throw restoreUnderWay();
  const { checksum } = await readArchive(archive, {
    events(events) {
      references.follow(events);
      return appendInOrder(core.log, events, logKeepsCallOrder);
    },
    vault: (records) => fillVault(core, records.filter(isOfUse)),
    file: async (id, { content, time }) => void (await core.files.write(id, content, time)),
    warehouse: (entry) =>
      'sqliteFile' in warehouse ? placeWarehouse(warehouse.sqliteFile, entry) : skip(entry),
  });
  if (checksum.sha256 !== inspection.checksum.sha256) throw damaged('it changed while it was read');

  const cause = causedBy();
  const inherited = newKey ? await digestOfLog(core.log) : undefined;
  const data = { backupId, takenAt, newKey, inherited };
  await core.journal.record(INSTALLATION_STREAM, [{ type: 'BackupRestored', data }], cause);
  await markStores(core, installationId);
  await catchUp(cause.written);
  await core.state.take(META, RESTORING);
}
