import { authRoutes } from './auth/routes.ts';
import { passwordRoutes } from './auth/password-routes.ts';
import { grantRoutes } from './grants/routes.ts';
import type { Route } from './http/route.ts';
import { operationRoutes } from './operations/routes.ts';
import { userRoutes } from './users/routes.ts';

export const ALL_ROUTES: Route[] = [
  ...operationRoutes,
  ...authRoutes,
  ...passwordRoutes,
  ...userRoutes,
  ...grantRoutes,
];
