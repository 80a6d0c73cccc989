import { createHash } from 'node:crypto';
import type { ServerHostKeyAlgorithm } from 'ssh2';
import { final } from '../failures.ts';

/** The types of host key, best first, each with the algorithms that ask a server for it. */
export const KEY_TYPES = new Map<string, ServerHostKeyAlgorithm[]>([
  ['ssh-ed25519', ['ssh-ed25519']],
  ['ecdsa-sha2-nistp256', ['ecdsa-sha2-nistp256']],
  ['ecdsa-sha2-nistp384', ['ecdsa-sha2-nistp384']],
  ['ecdsa-sha2-nistp521', ['ecdsa-sha2-nistp521']],
  ['ssh-rsa', ['rsa-sha2-512', 'rsa-sha2-256', 'ssh-rsa']],
]);

export interface Pin {
  fingerprint: string;
  /** The types that the key may have. A fingerprint does not tell. */
  types: string[];
}

/** Takes what `ssh-keygen -l` prints, a `.pub` file's line, or a line of `known_hosts`. */
export function readPin(hostKey: string): Pin {
  if (!hostKey) throw final('Host key is required');
  if (/[\r\n]/.test(hostKey.trim())) throw final('Enter one host key, on one line');
  const words = hostKey.trim().split(/\s+/);

  const fingerprint = words.find((word) => /^SHA256:[A-Za-z0-9+/]{43}=?$/.test(word));
  if (fingerprint)
    return { fingerprint: fingerprint.replace('=', ''), types: [...KEY_TYPES.keys()] };

  const at = words.findIndex((word) => KEY_TYPES.has(word));
  const key = Buffer.from(words[at + 1] ?? '', 'base64');
  // A line that starts with @ names an authority or a revoked key.
  if (at < 0 || typeOf(key) !== words[at] || words[0]?.startsWith('@')) {
    throw final("Enter the server's host key: its SHA256:… fingerprint, or its public key line");
  }
  return { fingerprint: fingerprintOf(key), types: [typeOf(key)] };
}

export function fingerprintOf(key: Buffer): string {
  return `SHA256:${createHash('sha256').update(key).digest('base64').replace('=', '')}`;
}

/** A key starts with the length of its type's name, and that name. */
export function typeOf(key: Buffer): string {
  return key.length < 4 ? '' : key.subarray(4, 4 + key.readUInt32BE(0)).toString('latin1');
}
