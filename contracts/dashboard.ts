import { z } from 'zod';
import { healthStatus } from './administration.ts';
import { caveats, deliveryStatus } from './deliveries.ts';
import { execution } from './executions.ts';
import { instant, isoDate } from './fields.ts';
import { resourceType } from './grants.ts';
import { slot } from './schedule.ts';

const tally = z.object({ total: z.number(), active: z.number() });

export const dashboardStats = z.object({
  autoMailReports: tally,
  instantReports: tally,
  masterUploads: tally,
  users: tally.extend({ newThisMonth: z.number() }),
});
export type DashboardStats = z.infer<typeof dashboardStats>;

export const dashboardActivity = z.object({
  id: z.string(),
  type: z.enum(['automail', 'instant', 'upload', 'system']),
  message: z.string(),
  time: instant,
  status: z.enum(['success', 'warning', 'error']),
});
export type DashboardActivity = z.infer<typeof dashboardActivity>;

const ofReport = { reportId: z.string(), reportName: z.string() };

/** Everything here is counted over what the signed-in user may see. */
export const dashboard = z.object({
  stats: dashboardStats,
  activity: z.array(dashboardActivity),
  status: z.object({
    database: healthStatus,
    emailService: healthStatus,
    reportEngine: healthStatus,
  }),
  failedDeliveries: z.array(
    z.object({
      ...ofReport,
      id: z.string(),
      status: deliveryStatus,
      ...caveats.shape,
      scheduledFor: instant,
      error: z.string().nullable(),
    }),
  ),
  /** The first five to reach their deadline, of `waitingCount`. */
  waitingDeliveries: z.array(
    z.object({
      ...ofReport,
      id: z.string(),
      scheduledFor: instant,
      startDate: isoDate,
      endDate: isoDate,
      waitDeadline: instant,
      canSendNow: z.boolean(),
      /** Its report is paused, so it will not go out. */
      isPaused: z.boolean(),
    }),
  ),
  waitingCount: z.number().int(),
  upcomingRuns: z.array(slot.extend(ofReport)),
  favourites: z.array(
    z.object({
      id: z.string(),
      resourceType,
      name: z.string(),
      description: z.string(),
      isActive: z.boolean(),
    }),
  ),
  /** Completed runs, one for each report. Empty for admins. */
  latestResults: z.array(execution),
});
export type Dashboard = z.infer<typeof dashboard>;
