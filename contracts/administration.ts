import { z } from 'zod';
import { instant } from './fields.ts';

export const administrationMessages = {
  denied: "You don't have permission to access database administration.",
};

export const healthStatus = z.enum(['healthy', 'warning', 'error']);
export type HealthStatus = z.infer<typeof healthStatus>;

const healthTile = z.enum(['database', 'emailService', 'storage', 'performance', 'destinations']);
export type HealthTile = z.infer<typeof healthTile>;

/** What one probe found. A tile shows the worst of its probes. */
const probeResult = z.object({
  tile: healthTile,
  name: z.string(),
  status: healthStatus,
  message: z.string(),
});
export type ProbeResult = z.infer<typeof probeResult>;

export const systemHealth = z.object({
  database: healthStatus,
  emailService: healthStatus,
  storage: healthStatus,
  performance: healthStatus,
  /** Left out while there are none. */
  destinations: healthStatus.optional(),
  details: z.array(probeResult),
  checkedAt: instant,
});
export type SystemHealth = z.infer<typeof systemHealth>;

export const databaseStats = z.object({
  totalUsers: z.number(),
  activeUsers: z.number(),
  totalReports: z.number(),
  totalExecutions: z.number(),
  totalUploads: z.number(),
  /** Report mails that a mail server accepted, one for each recipient. The outbox is none. */
  emailsSent: z.number(),
  /** Bytes, over the stores that can tell and the embedded warehouse. */
  databaseSize: z.number(),
  lastBackup: instant.nullable(),
});
export type DatabaseStats = z.infer<typeof databaseStats>;

export const adminActivity = z.object({
  id: z.string(),
  type: z.enum(['login', 'report_run', 'upload', 'email_sent', 'user_created']),
  user: z.string(),
  description: z.string(),
  timestamp: instant,
  status: z.enum(['success', 'warning', 'error']),
});
export type AdminActivity = z.infer<typeof adminActivity>;

export const logLine = z.object({
  id: z.string(),
  time: instant,
  level: z.enum(['debug', 'info', 'warn', 'error']),
  role: z.string(),
  message: z.string(),
  requestId: z.string().nullable(),
  context: z.string(),
});
export type LogLine = z.infer<typeof logLine>;

export const cleanup = z.object({ logs: z.number(), files: z.number(), message: z.string() });
export type Cleanup = z.infer<typeof cleanup>;

/** Over what has ended. `failureRate` is from 0 to 1. */
const failures = z.object({ total: z.number(), failed: z.number(), failureRate: z.number() });

export const performanceReport = z.object({
  generatedAt: instant,
  since: instant,
  slowestReports: z.array(
    z.object({
      reportId: z.string(),
      name: z.string(),
      kind: z.enum(['instant_report', 'auto_mail']),
      runs: z.number(),
      failed: z.number(),
      averageMs: z.number(),
      maxMs: z.number(),
    }),
  ),
  executions: failures,
  deliveries: failures,
  batches: failures,
  projectionLagMs: z.number(),
});
export type PerformanceReport = z.infer<typeof performanceReport>;
