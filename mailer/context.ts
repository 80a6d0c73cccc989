import pLimit, { type LimitFunction } from 'p-limit';
import type { Core } from '../core/core.ts';
import { type Pace, pacer } from './pace.ts';

/** What the mailer's parts work with. */
export interface Mailer extends Core {
  pace: Pace;
  /** Attachments are held in memory, so only a few large mails are made at a time. */
  largeMails: LimitFunction;
  restoredAt: string | null;
}

export function createMailer(core: Core, restoredAt: string | null): Mailer {
  return { ...core, pace: pacer(core), largeMails: pLimit(2), restoredAt };
}
