import { isOwnRows } from '../../contracts/parameters.ts';
import type { InstantReport } from '../../contracts/reports.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { useMayCreateReports } from '../folders/useAuthoring.ts';

/** An author cannot limit who gets which rows, and a copy without that limit would give them all. */
export function useMayCopy(report: InstantReport & { burstColumn?: string | null }): boolean {
  const { may } = useCurrentUser();
  const limitsRows = isOwnRows(report.parameters) || Boolean(report.burstColumn);
  return useMayCreateReports() && (may('changeGuardedReports') || !limitsRows);
}
