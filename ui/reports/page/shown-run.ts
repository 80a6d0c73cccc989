// The run that a report's page shows is named in its history entry, and not in its address. So a
// reload and Back find it again, and a copied link does not.
import { useLocation, useNavigate } from 'react-router';
import type { Execution } from '../../../contracts/executions.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import type { PeriodName } from '../runs/presets.ts';
import { askedValuesOf } from '../runs/run-form.ts';
import { reportAddress } from './address.ts';
import { useCatalogueAddress } from './way-back.ts';

export interface ShownRun {
  id: string;
  /** Who started it. The history outlives their sign-in. */
  userId: string;
  asUserId: string | null;
  /** It was started in the Run dialog. */
  isFromDialog?: boolean;
}

export function useShownRun(): ShownRun | undefined {
  const { user } = useCurrentUser();
  const shown: ShownRun | undefined = useLocation().state?.shownRun;
  return shown?.userId === user.id ? shown : undefined;
}

interface Showing {
  period: PeriodName | null;
  isFromDialog?: boolean;
  /** The page ran as it opened. Its address gains the defaults that it took, and no further entry. */
  isOpening?: boolean;
}

/** Goes to the report's page with a run that has just started. On that page it keeps the sort and filters. */
export function useShowRun(report: InstantReport): (run: Execution, how: Showing) => void {
  const { user } = useCurrentUser();
  const navigate = useNavigate();
  const catalogue = useCatalogueAddress();
  return (run, { period, isFromDialog, isOpening }) => {
    // The grid may have changed the address while the run was starting.
    const { pathname, search, hash } = window.location;
    const here = pathname + search + hash;
    const values = { ...run, period, parameters: askedValuesOf(report, run) };
    const to = reportAddress(report.id, values, isFromDialog ? '' : search);
    const shownRun: ShownRun = {
      id: run.id,
      userId: user.id,
      asUserId: run.asUserId,
      isFromDialog,
    };
    const state = { shownRun, catalogue, keepsInput: true };
    void navigate(to, { replace: isOpening || to === here, state });
  };
}
