import type { RegistrationMode } from '../contracts/auth.ts';
import type { Limits } from '../contracts/limits.ts';
import type { WarehouseConfig } from '../warehouse/port.ts';

/** The settings that the roles act on. Those that only pick an adapter stay in `cli/`. */
export interface Config {
  /** Without a final slash. */
  publicUrl: string;
  timeZone: string;
  /** Of a report that names none. */
  locale: string;
  demo: boolean;
  registration: RegistrationMode;
  /** The data source `default`. */
  warehouse: WarehouseConfig;
  mailFrom: string;
  /** In lower case. `null` allows any. */
  mailAllowedDomains: string[] | null;
  mailPerMinute: number | null;
  /** The absolute path that holds every folder destination. `null` allows none. */
  exportDir: string | null;
  retainDays: number;
  autoCleanup: boolean;
  sealMinutes: number;
  /** How many proxies stand in front, whose forwarded headers are believed. */
  trustedProxies: number;
  metricsToken: string | null;
  /** No other server shares the stores, so work found unfinished at the start was cut off. */
  soleServer: boolean;
  limits: Limits;
}
