// Who sees a run, among those who may read its report.
import { may } from '../../contracts/access.ts';
import { isOwnRows } from '../../contracts/parameters.ts';
import type { Account } from '../../domain/accounts.ts';
import type { Execution } from '../../domain/executions.ts';
import type { Report } from '../../domain/reports.ts';

/** Whose own rows a run holds. One made as another person is for admins alone, and so nobody's. */
export function ownerOf({ startedById, asUserId }: Execution): string | null {
  return asUserId === undefined ? startedById : null;
}

/**
 * A run keeps the privacy that it started with. One from before its report gave own rows holds
 * everyone's, so it is private too for as long as the report does.
 */
export function maySeeExecution(account: Account, execution: Execution, report: Report): boolean {
  if (may(account, 'seeOthersRows') || ownerOf(execution) === account.id) return true;
  return !execution.isPrivate && !isOwnRows(report.definition.parameters);
}
