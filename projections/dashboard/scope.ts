import { may } from '../../contracts/access.ts';
import { grantedIds } from '../../core/access/resources.ts';
import type { Caller } from '../../core/auth/sessions.ts';

/** The ids of what someone may read. `null` means all. */
export type Ids = string[] | null;

export interface Scope {
  instantReports: Ids;
  autoMailReports: Ids;
  /** Beside the configurations that are open to everyone. */
  restrictedUploads: Ids;
  /** Limits them to their own batches, and hides the installation's upkeep. `null` for admins. */
  ownerId: string | null;
}

export function scopeOf(caller: Caller): Scope {
  const { account } = caller;
  return {
    instantReports: grantedIds(caller, 'instant_report'),
    autoMailReports: grantedIds(caller, 'auto_mail'),
    restrictedUploads: grantedIds(caller, 'master_upload'),
    ownerId: may(account, 'seeOthersWork') ? null : account.id,
  };
}
