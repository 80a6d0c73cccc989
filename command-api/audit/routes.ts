import type { Route } from '../http/route.ts';
import { accessRoutes } from './access-routes.ts';
import { recordRoutes } from './record-routes.ts';
import { sealRoutes } from './seal-routes.ts';

export const auditRoutes: Route[] = [...recordRoutes, ...accessRoutes, ...sealRoutes];
