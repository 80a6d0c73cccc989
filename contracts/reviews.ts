import { z } from 'zod';
import type { EventOf } from './envelope.ts';

export const reviewEvents = {
  ReviewOpened: z.object({ reviewId: z.string(), name: z.string() }),
};
export type ReviewEvent = EventOf<typeof reviewEvents>;
