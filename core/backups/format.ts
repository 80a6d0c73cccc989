import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Bytes } from '../../adapters/file-store/port.ts';
import type { Keys } from '../keys.ts';

/** The version of the archive's layout. It is a stored format: every later Almanac must read it. */
export const ARCHIVE_FORMAT = 1;

/** The entries of an archive, in their order. A name that ends in `/` is a prefix. */
export const ENTRY = {
  manifest: 'manifest.json',
  warehouse: 'warehouse.sqlite',
  events: 'events/',
  vault: 'vault/',
  files: 'files/',
  checksum: 'checksum.json',
};

/** What a manifest of any version says. */
export const manifestHead = z.object({ application: z.literal('almanac'), format: z.int() });

export const manifest = manifestHead.extend({
  backupId: z.string(),
  takenAt: z.iso.datetime(),
  installationId: z.string(),
  logFormat: z.int(),
  keyId: z.string(),
});
export type Manifest = z.infer<typeof manifest>;

/** `data` and `metadata` stay text, because the event's hash covers their bytes. */
export const archivedEvent = z.object({
  stream: z.string(),
  revision: z.int(),
  id: z.string(),
  type: z.string(),
  data: z.string(),
  metadata: z.string(),
});
export type ArchivedEvent = z.infer<typeof archivedEvent>;

export const archivedRecord = z.object({
  key: z.string(),
  value: z.looseObject({ kind: z.string() }),
});
export type ArchivedRecord = z.infer<typeof archivedRecord>;

export const checksum = z.object({ sha256: z.string(), signature: z.string() });
export type Checksum = z.infer<typeof checksum>;

/** No event's hash covers the vault, so without this an edited archive could swap a password. */
export function signatureOf(keys: Keys, sha256: string): string {
  return keys.sign('backup', sha256);
}

export interface Digest {
  /** Passes an entry's bytes through, and counts them in once they end. */
  cover(name: string, content: Bytes): AsyncGenerator<Uint8Array>;
  /** The SHA-256 of what `sha256sum` would print for the entries, in their order. */
  finish(): string;
}

export function createDigest(): Digest {
  const all = createHash('sha256');
  return {
    async *cover(name, content) {
      const one = createHash('sha256');
      for await (const chunk of content) {
        one.update(chunk);
        yield chunk;
      }
      all.update(`${one.digest('hex')}  ${name}\n`);
    },
    finish: () => all.digest('hex'),
  };
}
