import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { ReadModels } from '../../projections/engine/read-models.ts';

export interface Metrics {
  registry: Registry;
  observeRequest(request: { method: string; route: string; status: number; ms: number }): void;
}

export function createMetrics(models: ReadModels): Metrics {
  const registry = new Registry();
  // A finer sampling of the event loop's delay would keep an idle server busy.
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 200 });
  const requests = new Histogram({
    name: 'almanac_http_request_duration_seconds',
    help: 'Time until the answer starts',
    labelNames: ['method', 'route', 'status'],
    registers: [registry],
  });
  new Gauge({
    name: 'almanac_projection_lag_seconds',
    help: 'How long the oldest event that the read models lack has been waiting',
    registers: [registry],
    async collect() {
      this.set((await models.lagMs().catch(() => NaN)) / 1000);
    },
  });
  return { registry, observeRequest: ({ ms, ...labels }) => requests.observe(labels, ms / 1000) };
}
