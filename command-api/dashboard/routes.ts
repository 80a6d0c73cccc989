import { type Dashboard, dashboard, dashboardStats } from '../../contracts/dashboard.ts';
import { recentCheck } from '../../projections/administration/health/check.ts';
import { latestActivity } from '../../projections/dashboard/activity.ts';
import { cardsOf, scopeOf } from '../../projections/dashboard/cards.ts';
import { failedDeliveries } from '../../projections/dashboard/failed-deliveries.ts';
import { visibleFavourites } from '../../projections/dashboard/favourites.ts';
import { latestResults } from '../../projections/dashboard/latest-results.ts';
import { upcomingRuns } from '../../projections/dashboard/upcoming-runs.ts';
import { waitingDeliveries } from '../../projections/dashboard/waiting-deliveries.ts';
import { presentExecution } from '../executions/present.ts';
import { requires, signedIn } from '../http/guards.ts';
import { route, type Route } from '../http/route.ts';

export const dashboardRoutes: Route[] = [
  route('GET /api/dashboard', {
    summary: 'Read the dashboard, over what the caller may see',
    allow: signedIn,
    answer: dashboard,
    async handle({ api, caller }): Promise<Dashboard> {
      const scope = scopeOf(caller);
      const [stats, activity, { status }, failed, waiting, upcoming, favourites, runs] =
        await Promise.all([
          cardsOf(api, scope),
          latestActivity(api, scope),
          recentCheck(api),
          failedDeliveries(api, scope.autoMailReports),
          waitingDeliveries(api, caller, scope.autoMailReports),
          upcomingRuns(api, scope.autoMailReports),
          visibleFavourites(api, caller),
          latestResults(api, scope),
        ]);
      const results = await Promise.all(runs.map((run) => presentExecution(api, caller, run)));
      return {
        stats,
        activity,
        status,
        failedDeliveries: failed,
        ...waiting,
        upcomingRuns: upcoming,
        favourites,
        // The rows of an old run may have been cleaned up.
        latestResults: results.filter(({ downloadUrl }) => downloadUrl !== null),
      };
    },
  }),

  route('GET /api/admin/dashboard-stats', {
    summary: "Count the dashboard's cards",
    allow: requires('administer'),
    answer: dashboardStats,
    handle: ({ api, caller }) => cardsOf(api, scopeOf(caller)),
  }),
];
