import { finished } from 'node:stream';
import type { Context } from 'koa';
import { busy, type Refusal } from '../../contracts/errors.ts';
import { type Limits, settingFor } from '../../contracts/limits.ts';
import { createQuota, type Release, type Quota } from '../../core/runtime/quota.ts';

/** What requests keep in memory for as long as their clients take, by the limit that bounds it. */
const KINDS = {
  maxHeldJsonBytes: 'request bodies',
  maxHeldUploadBytes: 'uploads',
  maxHeldDownloadBytes: 'downloads',
  maxHeldAnswerBytes: 'large answers',
} as const;
export type HeldKind = keyof typeof KINDS;

/** One user's part of each limit. All who are not signed in count as one user. */
const USER_SHARE = 0.75;
/** A queue that has stood still for this long is held up by slow clients, not by our own work. */
const PATIENCE_MS = 5000;
/** Less than the minute after which proxies give up. */
const LONGEST_WAIT_MS = 50_000;
/** What the buffers of one download take while its client does not read. */
export const DOWNLOAD_BYTES = 3 * 1024 * 1024;

/**
 * Counts the memory of requests against the `MAX_HELD_…` limits. A request has one amount of each
 * kind, and a later figure replaces the earlier one.
 */
export interface RequestMemory {
  /** Waits for room while the queue moves, or refuses with 429. Call it before the memory is used. */
  reserve(ctx: Context, kind: HeldKind, bytes: number): Promise<void>;
  /** For memory in use already, which waiting would only hold longer. */
  reserveNow(ctx: Context, kind: HeldKind, bytes: number): void;
  /** For memory that is too late to refuse. */
  count(ctx: Context, kind: HeldKind, bytes: number): void;
  /** The request's work has ended. All that it holds is freed when its answer has gone too. */
  releaseWhenSent(ctx: Context): void;
}

function holderOf(ctx: Context): string {
  return (ctx.state as { userId?: string }).userId ?? 'anonymous';
}

async function waitFor(quota: Quota, ctx: Context, bytes: number): Promise<Release | null> {
  const patience = new AbortController();
  let [waitedMs, admitted] = [0, quota.admitted()];
  const timer = setInterval(() => {
    waitedMs += PATIENCE_MS;
    const isStuck = quota.admitted() === admitted;
    if (isStuck || waitedMs >= LONGEST_WAIT_MS || !ctx.writable) patience.abort();
    admitted = quota.admitted();
  }, PATIENCE_MS);
  return quota.take(holderOf(ctx), bytes, patience.signal).finally(() => clearInterval(timer));
}

export function requestMemory(limits: Limits): RequestMemory {
  const quotas = new Map<HeldKind, Quota>();
  const holds = new WeakMap<Context, Partial<Record<HeldKind, Release>>>();

  /** Frees what the request holds of this kind, and gives the quota to take its new amount from. */
  function emptied(ctx: Context, kind: HeldKind): Quota {
    holds.get(ctx)?.[kind]?.();
    const total = limits[kind];
    const quota = quotas.get(kind) ?? createQuota({ total, share: Math.ceil(total * USER_SHARE) });
    quotas.set(kind, quota);
    return quota;
  }

  function full(kind: HeldKind): Refusal {
    const limit = `${limits[kind]} bytes (${settingFor(kind)})`;
    return busy(`Too many ${KINDS[kind]} are under way: the limit is ${limit}.`);
  }

  function keep(ctx: Context, kind: HeldKind, release: Release | null): void {
    if (!release) throw full(kind);
    holds.set(ctx, { ...holds.get(ctx), [kind]: release });
  }

  return {
    async reserve(ctx, kind, bytes) {
      keep(ctx, kind, await waitFor(emptied(ctx, kind), ctx, bytes));
    },
    reserveNow(ctx, kind, bytes) {
      keep(ctx, kind, emptied(ctx, kind).takeNow(holderOf(ctx), bytes));
    },
    count(ctx, kind, bytes) {
      keep(ctx, kind, emptied(ctx, kind).count(holderOf(ctx), bytes));
    },
    releaseWhenSent(ctx) {
      const releases = Object.values(holds.get(ctx) ?? {});
      if (releases.length > 0) finished(ctx.res, () => releases.forEach((release) => release()));
    },
  };
}
