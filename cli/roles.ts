import { fileURLToPath } from 'node:url';
import type { Api } from '../command-api/api.ts';
import { createApp } from '../command-api/app.ts';
import { requestMemory } from '../command-api/http/memory.ts';
import { createMetrics } from '../command-api/operations/metrics.ts';
import { operationRoutes } from '../command-api/operations/routes.ts';
import { ALL_ROUTES } from '../command-api/routes.ts';
import type { Core } from '../core/core.ts';
import { pause, type Tasks } from '../core/runtime/tasks.ts';
import { startMailer } from '../mailer/mailer.ts';
import { ALL_PROJECTIONS } from '../projections/all.ts';
import { dueDeliveries } from '../projections/deliveries/due.ts';
import { lastSent } from '../projections/deliveries/last-sent.ts';
import { projectionFailure, startProjector } from '../projections/engine/projector.ts';
import { readModels } from '../projections/engine/read-models.ts';
import { startRelay } from '../projections/relay.ts';
import { startBackgroundWork } from '../scheduler/start.ts';
import type { Handler } from './connections.ts';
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

interface RoleOptions {
  roles: readonly Role[];
  installationId: string;
  /** For the work that no request waits for, such as mail. It is told to stop first. */
  background: Tasks;
}

/** Starts the roles' work, and gives what answers on the port. */
export async function startRoles(
  core: Core,
  { settings, onServices }: Environment,
  { roles, installationId, background }: RoleOptions,
): Promise<Handler> {
  const models = readModels(core, ALL_PROJECTIONS);
  const memory = requestMemory(core.config.limits);
  const api: Api = { ...core, models, metrics: createMetrics(models), memory };
  if (roles.includes('projections')) {
    startProjector(core, { projections: ALL_PROJECTIONS, installationId });
    // The embedded bus reads the log itself.
    if (onServices) startRelay(core);
    if (roles.includes('api')) await untilProjected(api);
  }
  if (roles.includes('mailer')) {
    await startMailer(
      { ...core, tasks: background },
      {
        due: dueDeliveries(core, models),
        lastSent: async (delivery) => lastSent(models, delivery, await core.log.end()),
      },
    );
  }
  if (!roles.includes('api')) return createApp(api, operationRoutes).callback();
  startBackgroundWork({ ...api, tasks: background });
  return createApp(api, ALL_ROUTES, settings.UI_DIR ?? fileURLToPath(BUILT_UI)).callback();
}
