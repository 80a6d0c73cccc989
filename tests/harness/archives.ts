import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createDigest, ENTRY } from '../../core/backups/format.ts';
import { packEntries, unpackEntries } from '../../core/backups/tar.ts';
import { temporaryFolder } from './server.ts';

export type Entries = Map<string, Buffer>;

export function newPath(name = 'backup.tar.gz'): string {
  return join(temporaryFolder(), name);
}

export async function entriesOf(file: string): Promise<Entries> {
  const entries: Entries = new Map();
  for await (const { name, content } of unpackEntries(createReadStream(file))) {
    entries.set(name, await buffer(Readable.from(content)));
  }
  return entries;
}

/** The lines of all the parts under a prefix, such as `events/`. */
export function linesOf(entries: Entries, prefix: string): string[] {
  const parts = [...entries].filter(([name]) => name.startsWith(prefix));
  return parts.flatMap(([, bytes]) => bytes.toString().trimEnd().split('\n'));
}

/** A well-formed copy with one entry's text edited. `mendChecksum` does all but sign it again. */
export async function edited(
  file: string,
  name: string,
  edit: (text: string) => string,
  { mendChecksum = false } = {},
): Promise<string> {
  const entries = await entriesOf(file);
  entries.set(name, Buffer.from(edit(String(entries.get(name)))));
  async function* all() {
    const digest = createDigest();
    for (const [each, stored] of entries) {
      const isChecksum = each === ENTRY.checksum;
      const mended = () =>
        JSON.stringify({ ...JSON.parse(String(stored)), sha256: digest.finish() });
      const bytes = isChecksum && mendChecksum ? Buffer.from(mended()) : stored;
      const content = isChecksum ? [bytes] : digest.cover(each, [bytes]);
      yield { name: each, size: bytes.length, time: new Date(), content };
    }
  }
  const copy = newPath();
  await writeFile(copy, packEntries(all()));
  return copy;
}
