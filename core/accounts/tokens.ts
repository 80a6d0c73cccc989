import { randomBytes } from 'node:crypto';
import type { Keys } from '../keys.ts';

export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

/** A token is stored only under this, so that reading the state store lets nobody in. */
export function tokenKey(keys: Keys, token: string): string {
  return `${keys.id}.${keys.sign('token', token)}`;
}
