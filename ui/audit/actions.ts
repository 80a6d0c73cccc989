import type { Seal, Verification } from '../../contracts/audit.ts';
import { request } from '../api/request.ts';

/** The data provider's methods for the audit trail. Both can take long on a large log. */
export const auditActions = {
  sealLog: (): Promise<Seal> => request('POST', '/audit/seals', undefined, { isSlow: true }),

  /** `digest` is that of a seal that was kept elsewhere, or empty. */
  verifyLog: (digest: string): Promise<Verification> =>
    request('POST', '/audit/verify', { digest: digest || undefined }, { isSlow: true }),
};
