import { fileURLToPath } from 'node:url';
import type { RequestListener } from 'node:http';
import type { Api } from '../command-api/api.ts';
import { createApp } from '../command-api/app.ts';
import { startBackgroundWork } from '../command-api/background.ts';
import { createMetrics } from '../command-api/operations/metrics.ts';
import { operationRoutes } from '../command-api/operations/routes.ts';
import { ALL_ROUTES } from '../command-api/routes.ts';
import type { Core } from '../core/core.ts';
import { pause } from '../core/runtime/tasks.ts';
import { startMailer } from '../mailer/mailer.ts';
import { ALL_PROJECTIONS } from '../projections/all.ts';
import { dueDeliveries } from '../projections/due-deliveries.ts';
import { projectionFailure, startProjector } from '../projections/engine/projector.ts';
import { readModels } from '../projections/engine/read-models.ts';
import { startRelay } from '../projections/relay.ts';
import type { Environment } from './environment.ts';

export const ROLES = ['api', 'projections', 'mailer'] as const;
export type Role = (typeof ROLES)[number];

const BUILT_UI = new URL(import.meta.url.endsWith('.ts') ? '../dist/ui' : '../ui', import.meta.url);

/** Waits until the read models hold the whole log, or an event stops them, which health then shows. */
async function untilProjected(api: Api): Promise<void> {
  const end = await api.log.end();
  while (!api.tasks.stopping.aborted && !(await api.models.reached(end, 500))) {
    if (await projectionFailure(api)) return pause(1000, api.tasks.stopping);
  }
}

/** Starts the roles' work, and gives what answers on the port. */
export async function startRoles(
  core: Core,
  { settings, onServices }: Environment,
  { roles, installationId }: { roles: readonly Role[]; installationId: string },
): Promise<RequestListener> {
  const models = readModels(core, ALL_PROJECTIONS);
  const api: Api = { ...core, models, metrics: createMetrics(models) };
  if (roles.includes('projections')) {
    startProjector(core, { projections: ALL_PROJECTIONS, installationId });
    // The embedded bus reads the log itself.
    if (onServices) startRelay(core);
    if (roles.includes('api')) await untilProjected(api);
  }
  if (roles.includes('mailer')) await startMailer(core, dueDeliveries(core, models));
  if (!roles.includes('api')) return createApp(api, operationRoutes).callback();
  startBackgroundWork(api);
  return createApp(api, ALL_ROUTES, settings.UI_DIR ?? fileURLToPath(BUILT_UI)).callback();
}
