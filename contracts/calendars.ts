// Which days are working days.
import { z } from 'zod';

export const calendarDefinition = z.object({
  name: z.string(),
  /** 1 is Monday. */
  weekend: z.array(z.number().int()),
  /** Its public holidays are no working days. With a region, that region's are. */
  country: z.string().nullable(),
  region: z.string().nullable(),
  /** The company's own days off. */
  holidays: z.array(z.string()),
});
export type CalendarDefinition = z.infer<typeof calendarDefinition>;
