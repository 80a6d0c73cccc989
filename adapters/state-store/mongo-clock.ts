import type { Document } from 'mongodb';

/** Expiry goes by the server's clock, `$$NOW`, on which all our machines agree. */
export const IS_LIVE = { $gt: ['$expires', '$$NOW'] };

const NEVER = new Date('9999-01-01T00:00:00Z');

export function expiryIn(ttlMs: number | undefined): Document | Date {
  return ttlMs === undefined ? NEVER : { $add: ['$$NOW', Math.ceil(ttlMs)] };
}

/**
 * An update that replaces the record in one step, unless `keep` holds. Values are passed as
 * literals, so a text that starts with `$` is not evaluated.
 */
export function replaceUnless(
  keep: Document | false,
  fields: Record<string, string>,
  ttlMs: number | undefined,
): Document[] {
  const added = { _id: '$_id', expires: expiryIn(ttlMs), lifetime: ttlMs ?? null };
  const record = { $mergeObjects: [{ $literal: fields }, added] };
  return [{ $replaceWith: { $cond: [keep, '$$ROOT', record] } }];
}

/**
 * The filter and the update that shorten any expiry which is further away than the record's
 * lifetime, as happens when the clock goes back.
 */
export function withinLifetime(ifUnknownMs: number | null): [Document, Document[]] {
  const expires = { $add: ['$$NOW', { $ifNull: ['$lifetime', ifUnknownMs] }] };
  // A record without a lifetime gives no date, and is left alone.
  const outlasts = { $gt: ['$expires', { $ifNull: [expires, '$expires'] }] };
  return [{ $expr: outlasts }, [{ $set: { expires } }]];
}
