import { administrationRoutes } from './administration/routes.ts';
import { accessRoutes } from './audit/access-routes.ts';
import { recordRoutes } from './audit/record-routes.ts';
import { sealRoutes } from './audit/seal-routes.ts';
import { authRoutes, passwordRoutes } from './auth/routes.ts';
import { backupRoutes } from './backups/routes.ts';
import { batchResultRoutes } from './batches/result-routes.ts';
import { batchRoutes } from './batches/routes.ts';
import { brandingRoutes } from './branding/routes.ts';
import { calendarRoutes } from './calendars/routes.ts';
import { choiceRoutes } from './choices/routes.ts';
import { dashboardRoutes } from './dashboard/routes.ts';
import { dataSourceRoutes } from './data-sources/routes.ts';
import { deliveryRoutes } from './deliveries/routes.ts';
import { destinationRoutes } from './destinations/routes.ts';
import { executionRoutes } from './executions/routes.ts';
import { favouriteRoutes } from './favourites/routes.ts';
import { folderRoutes } from './folders/routes.ts';
import { grantRoutes } from './grants/routes.ts';
import { shareRoutes } from './grants/share-routes.ts';
import { groupRoutes } from './groups/routes.ts';
import type { Route } from './http/route.ts';
import { withOpenApi } from './openapi/routes.ts';
import { operationRoutes } from './operations/routes.ts';
import { outboxRoutes } from './outbox/routes.ts';
import { authorRoutes } from './reports/author-routes.ts';
import { autoMailRoutes } from './reports/auto-mail-routes.ts';
import { ownRowsRoutes } from './reports/own-rows-routes.ts';
import { previewRoutes } from './reports/preview-routes.ts';
import { reportRoutes } from './reports/routes.ts';
import { reviewRoutes } from './reviews/routes.ts';
import { uploadRoutes } from './uploads/routes.ts';
import { templateRoutes } from './uploads/template-routes.ts';
import { leaverRoutes } from './users/leaver-routes.ts';
import { userRoutes } from './users/routes.ts';

export const ALL_ROUTES: Route[] = withOpenApi([
  ...operationRoutes,
  ...authRoutes,
  ...passwordRoutes,
  ...userRoutes,
  ...leaverRoutes,
  ...groupRoutes,
  ...folderRoutes,
  ...favouriteRoutes,
  ...grantRoutes,
  ...shareRoutes,
  ...reviewRoutes,
  ...recordRoutes,
  ...accessRoutes,
  ...sealRoutes,
  ...reportRoutes,
  ...autoMailRoutes,
  ...authorRoutes,
  ...ownRowsRoutes,
  ...choiceRoutes,
  ...previewRoutes,
  ...executionRoutes,
  ...dataSourceRoutes,
  ...calendarRoutes,
  ...destinationRoutes,
  ...uploadRoutes,
  ...templateRoutes,
  ...batchRoutes,
  ...batchResultRoutes,
  ...backupRoutes,
  ...deliveryRoutes,
  ...outboxRoutes,
  ...administrationRoutes,
  ...brandingRoutes,
  ...dashboardRoutes,
]);
