import type { AutoMailDefinition } from '../../contracts/auto-mail.ts';
import { isOwnRows } from '../../contracts/parameters.ts';
import type { InstantReport } from '../../contracts/reports.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { useMayCreateReports } from '../folders/useAuthoring.ts';

/**
 * An author cannot limit who gets which rows, and a copy without that limit would give them all.
 * Nor can they give a report a destination.
 */
export function useMayCopy(report: InstantReport & Partial<AutoMailDefinition>): boolean {
  const { may } = useCurrentUser();
  const limitsRows = isOwnRows(report.parameters) || Boolean(report.burstColumn);
  const needsAdmin = limitsRows || Boolean(report.destinations?.length);
  return useMayCreateReports() && (may('changeGuardedReports') || !needsAdmin);
}
