import { z } from 'zod';
import type { EventOf } from './envelope.ts';

export const SEAL_STREAM = 'seals';

export const sealEvents = {
  /**
   * Part of the next seal: name, revision and hash of streams that changed since the last one. An
   * empty hash stands for an event that the read models had seen and the log no longer held.
   */
  StreamsSealed: z.object({
    streams: z.array(z.tuple([z.string(), z.number().int(), z.string()])),
  }),
  /** Closes a seal. Its hash, which chains over every chunk before it, is the digest to keep. */
  SealCompleted: z.object({
    number: z.number().int(),
    /** How many events the seals up to this one cover. */
    events: z.number().int(),
    /** Stream and revision of the last of them. Unlike a position, they outlast a restore. */
    last: z.tuple([z.string(), z.number().int()]),
  }),
};
export type SealEvent = EventOf<typeof sealEvents>;
