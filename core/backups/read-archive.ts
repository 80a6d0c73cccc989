import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { z } from 'zod';
import { messageOf } from '../../contracts/errors.ts';
import { LOG_FORMAT } from '../../contracts/installation.ts';
import {
  ARCHIVE_FORMAT,
  type ArchivedEvent,
  archivedEvent,
  type ArchivedRecord,
  archivedRecord,
  type Checksum,
  checksum,
  createDigest,
  ENTRY,
  type Manifest,
  manifest,
  manifestHead,
} from './format.ts';
import { type Entry, unpackEntries } from './tar.ts';

/** Takes an archive's contents in their order. It must read each entry that it is given to the end. */
export interface Reader {
  events(events: ArchivedEvent[]): Promise<void> | void;
  vault(records: ArchivedRecord[]): Promise<void> | void;
  file(id: string, entry: Entry): Promise<void>;
  warehouse(entry: Entry): Promise<void>;
}

/** Far more than any entry that is read whole. */
const MAX_TEXT_BYTES = 16 * 1024 * 1024;

export function damaged(why: string): Error {
  return new Error(`The archive is damaged, or is no Almanac backup: ${why}`);
}

/** Tells a fault in the archive's bytes from a fault of whoever takes them. */
async function* orDamaged<T>(source: AsyncIterable<T> | Iterable<T>): AsyncGenerator<T> {
  try {
    yield* source;
  } catch (error) {
    throw damaged(messageOf(error));
  }
}

async function textOf({ name, size, content }: Entry): Promise<string> {
  if (size > MAX_TEXT_BYTES) throw damaged(`${name} is too large`);
  return text(Readable.from(content));
}

function parsed<T>(schema: z.ZodType<T>, json: string, name: string): T {
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    throw damaged(`${name} cannot be read`);
  }
}

async function linesOf<T>(schema: z.ZodType<T>, entry: Entry): Promise<T[]> {
  const lines = (await textOf(entry)).split('\n').filter(Boolean);
  return lines.map((line) => parsed(schema, line, entry.name));
}

function checkFormat(what: string, found: number, known: number): void {
  if (found <= known) return;
  throw new Error(
    `The ${what} has format ${found}, from a newer version of Almanac. Upgrade to restore it.`,
  );
}

async function manifestOf(entry: Entry): Promise<Manifest> {
  if (entry.name !== ENTRY.manifest) throw damaged(`it does not start with ${ENTRY.manifest}`);
  const json = await textOf(entry);
  checkFormat('archive', parsed(manifestHead, json, entry.name).format, ARCHIVE_FORMAT);
  const found = parsed(manifest, json, entry.name);
  checkFormat("archive's event log", found.logFormat, LOG_FORMAT);
  return found;
}

async function hand(reader: Reader, entry: Entry): Promise<void> {
  const { name } = entry;
  if (name.startsWith(ENTRY.events)) return reader.events(await linesOf(archivedEvent, entry));
  if (name.startsWith(ENTRY.vault)) return reader.vault(await linesOf(archivedRecord, entry));
  if (name.startsWith(ENTRY.files)) return reader.file(name.slice(ENTRY.files.length), entry);
  if (name === ENTRY.warehouse) return reader.warehouse(entry);
  throw damaged(`it holds the unknown entry ${JSON.stringify(name)}`);
}

/** Reads an archive to its end. Only then is it known whether what the reader got was sound. */
export async function readArchive(
  archive: Readable,
  reader: Reader,
): Promise<{ manifest: Manifest; checksum: Checksum }> {
  const digest = createDigest();
  let head: Manifest | null = null;
  let stated: Checksum | null = null;
  for await (const raw of orDamaged(unpackEntries(archive))) {
    const content = orDamaged(raw.content);
    const entry = { ...raw, content: digest.cover(raw.name, content) };
    if (stated) throw damaged(`it goes on after ${ENTRY.checksum}`);
    if (!head) head = await manifestOf(entry);
    else if (raw.name !== ENTRY.checksum) await hand(reader, entry);
    else stated = parsed(checksum, await textOf({ ...raw, content }), raw.name);
  }
  if (!head || !stated) throw damaged('it ends early');
  if (stated.sha256 !== digest.finish()) throw damaged('its checksum does not match');
  return { manifest: head, checksum: stated };
}

export async function skip({ content }: Entry): Promise<void> {
  for await (const chunk of content) void chunk;
}
