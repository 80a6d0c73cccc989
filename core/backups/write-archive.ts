import { createReadStream, existsSync } from 'node:fs';
import { mkdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Position } from '../../adapters/event-log/port.ts';
import { snapshotSqlite } from '../../warehouse/sqlite/snapshot.ts';
import { SNAPSHOT_FOLDER } from '../access/snapshot.ts';
import type { Core } from '../core.ts';
import { INSTALLATION_MARK } from '../installation.ts';
import { REHEARSAL_FILES } from '../rehearsals/run.ts';
import { VAULT } from '../vault/records.ts';
import { type References, trackReferences } from '../vault/references.ts';
import { createDigest, ENTRY, type Manifest, signatureOf } from './format.ts';
import { type Entry, packEntries } from './tar.ts';

export const BACKUP_FOLDER = 'backups/';

/** The outbox holds reset links. The rest is earlier backups, temporary, or made again by itself. */
const LEFT_OUT = [BACKUP_FOLDER, 'outbox/', REHEARSAL_FILES, SNAPSHOT_FOLDER, INSTALLATION_MARK];
const PART_BYTES = 1024 * 1024;
const INTERRUPTED = 'The backup was interrupted, and nothing was kept';

export interface Archive {
  bytes: AsyncIterable<Uint8Array>;
  /** Complete once the bytes have ended. */
  contents: { events: number; includesWarehouse: boolean };
}

function textEntry(name: string, text: string, time: Date): Entry {
  const content = Buffer.from(text);
  return { name, size: content.length, time, content: [content] };
}

/** A tar entry states its size first, so lines of unknown number go into parts of bounded size. */
async function* inParts(
  prefix: string,
  records: AsyncIterable<object>,
  time: Date,
): AsyncGenerator<Entry> {
  let parts = 0;
  let lines = '';
  const part = (): Entry =>
    textEntry(`${prefix}${String(++parts).padStart(6, '0')}.jsonl`, lines, time);
  for await (const record of records) {
    lines += `${JSON.stringify(record)}\n`;
    if (lines.length < PART_BYTES) continue;
    yield part();
    lines = '';
  }
  if (lines) yield part();
}

async function* warehouseEntry(sqliteFile: string): AsyncGenerator<Entry> {
  // One name will do, as backups take turns. The next one clears up after one that was killed.
  const folder = `${sqliteFile}.backup`;
  const copy = join(folder, ENTRY.warehouse);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { mode: 0o700 });
  try {
    await snapshotSqlite(sqliteFile, copy);
    const { size, mtime } = await stat(copy);
    yield { name: ENTRY.warehouse, size, time: mtime, content: createReadStream(copy) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function* fileEntries({ files }: Core): AsyncGenerator<Entry> {
  for await (const { id, size, createdAt } of files.list('')) {
    if (LEFT_OUT.some((prefix) => id.startsWith(prefix))) continue;
    // Cleanup is waiting, so a file that has gone was a draft that no event refers to.
    const content = await files.read(id);
    if (content) yield { name: ENTRY.files + id, size, time: new Date(createdAt), content };
  }
}

/** The records that are live at `end`, to which `references` has followed the log. */
async function* liveSecrets(
  { state, log }: Core,
  references: References,
  end: Position,
): AsyncGenerator<object> {
  const missing = new Set(references.live);
  for await (const entry of state.entries(VAULT)) if (missing.delete(entry.key)) yield entry;
  if (missing.size === 0) return;
  // Those lost with an old key stay lost. One that has died since was erased while this stalled.
  for await (const batch of log.readAll({ after: end })) references.follow(batch);
  if ([...missing].some((id) => references.dead.has(id))) throw new Error(INTERRUPTED);
}

/**
 * Archives the log up to `end`. The vault and the files are written before the events that refer
 * to them, so a copy begun after `end` was read holds all that those events need.
 */
export function writeArchive(
  core: Core,
  { manifest, end, signal }: { manifest: Manifest; end: Position; signal: AbortSignal },
): Archive {
  const { warehouse } = core.config;
  const sqliteFile = 'sqliteFile' in warehouse ? warehouse.sqliteFile : null;
  const time = new Date(manifest.takenAt);
  const contents = { events: 0, includesWarehouse: false };
  const references = trackReferences();

  async function* events(): AsyncGenerator<object> {
    for await (const batch of core.log.readAll({ until: end })) {
      contents.events += batch.length;
      references.follow(batch);
      for (const { stream, revision, id, type, data, metadata } of batch) {
        yield { stream, revision, id, type, data, metadata };
      }
    }
  }

  async function* entries(): AsyncGenerator<Entry> {
    yield textEntry(ENTRY.manifest, JSON.stringify(manifest), time);
    // First, so that it is as near to the log's end as it can be.
    if (sqliteFile && existsSync(sqliteFile)) {
      contents.includesWarehouse = true;
      yield* warehouseEntry(sqliteFile);
    }
    yield* inParts(ENTRY.events, events(), time);
    yield* inParts(ENTRY.vault, liveSecrets(core, references, end), time);
    yield* fileEntries(core);
  }

  async function* withChecksum(): AsyncGenerator<Entry> {
    const digest = createDigest();
    for await (const entry of entries()) {
      yield { ...entry, content: digest.cover(entry.name, entry.content) };
    }
    const sha256 = digest.finish();
    const signature = signatureOf(core.keys, sha256);
    yield textEntry(ENTRY.checksum, JSON.stringify({ sha256, signature }), time);
  }

  async function* bytes(): AsyncGenerator<Uint8Array> {
    for await (const chunk of packEntries(withChecksum())) {
      if (signal.aborted) throw new Error(INTERRUPTED);
      yield chunk;
    }
  }

  return { bytes: bytes(), contents };
}
