import { z } from 'zod';
import { publicRoute, type Route } from '../http/route.ts';
import { openApiDocument } from './document.ts';

/** Adds the route that describes them all, itself included. */
export function withOpenApi(routes: Route[]): Route[] {
  let document: Record<string, unknown> | undefined;
  const all: Route[] = [
    ...routes,
    publicRoute({
      method: 'GET',
      path: '/api/openapi.json',
      summary: 'Read this description of the API',
      answer: z.looseObject({ openapi: z.string() }),
      handle: ({ api }) => (document ??= openApiDocument(all, api.config.publicUrl)),
    }),
  ];
  return all;
}
