import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { send } from '@koa/send';
import helmet from 'helmet';
import type { Middleware } from 'koa';
import { notFound, Refusal } from '../../contracts/errors.ts';

const YEAR_MS = 365 * 24 * 60 * 60 * 1000;

export function securityHeaders(publicUrl: string): Middleware {
  const isHttps = publicUrl.startsWith('https:');
  const setHeaders = helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'self'"],
        scriptSrc: ["'self'"],
        // The component library and the SQL editor write their styles into the page.
        styleSrc: ["'self'", "'unsafe-inline'"],
        imgSrc: ["'self'", 'data:'],
        objectSrc: ["'none'"],
        baseUri: ["'none'"],
        formAction: ["'self'"],
        frameAncestors: ["'none'"],
      },
    },
    xFrameOptions: { action: 'deny' },
    strictTransportSecurity: isHttps && { includeSubDomains: false },
  });
  return async (ctx, next) => {
    setHeaders(ctx.req, ctx.res, () => {});
    await next();
  };
}

/** Serves the built UI. Any path that is no file gets the page, whose router takes it from there. */
export function pages(root: string): Middleware {
  return async (ctx, next) => {
    if (!['GET', 'HEAD'].includes(ctx.method) || /^\/(api|samples)(\/|$)/.test(ctx.path))
      return next();
    if (ctx.path.startsWith('/assets/') || /^\/[\w-]+\.\w+$/.test(ctx.path)) {
      const caching = ctx.path.startsWith('/assets/') ? { immutable: true, maxage: YEAR_MS } : {};
      ctx.vary('Accept-Encoding');
      if (!(await send(ctx, ctx.path, { root, ...caching }).catch(() => undefined)))
        throw notFound('File');
      return;
    }
    if (!existsSync(join(root, 'index.html')))
      throw new Refusal(503, 'unavailable', 'The UI is not built. Run npm run build.');
    ctx.set('Cache-Control', 'no-cache');
    await send(ctx, 'index.html', { root });
  };
}
