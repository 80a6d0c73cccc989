import { z } from 'zod';
import { Refusal } from '../../contracts/errors.ts';
import { tokenKey } from '../../core/auth/sessions.ts';
import { authenticate, bearerToken } from '../http/authenticate.ts';
import { requires } from '../http/guards.ts';
import { publicRoute, type Route } from '../http/route.ts';

const ok = z.object({ status: z.literal('ok') });

/** What every role answers, whether or not it serves the API. */
export const operationRoutes: Route[] = [
  publicRoute('GET /healthz', {
    summary: 'Check that the process is alive',
    answer: ok,
    handle: () => ({ status: 'ok' }),
  }),

  publicRoute('GET /readyz', {
    summary: 'Check that the process can serve; a 503 names the store that it cannot reach',
    answer: ok,
    async handle({ api: { log, state, models, tasks } }) {
      if (tasks.stopping.aborted) throw new Refusal(503, 'unavailable', 'Almanac is stopping');
      const [built] = await Promise.all([models.built(), log.end(), state.checkpoint('relay')]);
      if (!built) throw new Refusal(503, 'unavailable', 'The read models are not built yet');
      return { status: 'ok' };
    },
  }),

  publicRoute('GET /metrics', {
    summary: "Read Prometheus metrics, with METRICS_TOKEN or an admin's token as the Bearer token",
    async handle({ api, ctx }) {
      const { config, keys, metrics } = api;
      const token = bearerToken(ctx);
      const isScraper =
        token &&
        config.metricsToken &&
        tokenKey(keys, token) === tokenKey(keys, config.metricsToken);
      if (!isScraper)
        await requires('administer').check({ api, caller: await authenticate(api, ctx), id: '' });
      ctx.set('Content-Type', metrics.registry.contentType);
      return metrics.registry.metrics();
    },
  }),
];
