import { type RefObject, useRef } from 'react';
import { useDataProvider } from 'react-admin';
import type { z } from 'zod';
import type { Grant, shareAccess, Target } from '../../../contracts/grants.ts';
import { failureMessage, isRefusal } from '../../api/api-error.ts';
import { useActions } from '../../api/data-provider.ts';
import { refreshAll } from '../../api/query-client.ts';
import { loadGrants, planOf, type ShareValues, sourceOf } from './plan.ts';

const UNSEEN_TERMS =
  'Nothing was shared: this would replace terms that were not shown. Check them, and share again.';

interface Sharing {
  /** The grants that the form says it will replace. No others are. */
  warnedOf: RefObject<Grant[]>;
  /** Gives the grants that it replaced, as they were. */
  send: (body: z.infer<typeof shareAccess>, values: ShareValues) => Promise<Grant[]>;
}

/** Shares the target, and then the data source that was chosen for a folder's authors. */
export function useShare(target: Target): Sharing {
  const dataProvider = useDataProvider();
  const { share } = useActions();
  const warnedOf = useRef<Grant[]>([]);

  const send: Sharing['send'] = async (body, values) => {
    const shown = warnedOf.current;
    const source = sourceOf(target, values);
    const [grants, sourceGrants] = await Promise.all([
      loadGrants(dataProvider, target),
      loadGrants(dataProvider, source),
    ]);
    const { replaced, needSource } = planOf(target, values, grants, sourceGrants);
    const wasShown = ({ id, grantedAt }: Grant): boolean =>
      shown.some((grant) => grant.id === id && grant.grantedAt === grantedAt);
    if (!replaced.every(wasShown)) {
      refreshAll();
      throw new Error(UNSEEN_TERMS);
    }

    await share(body);
    if (!source || needSource.userIds.length + needSource.groupIds.length === 0) return replaced;
    try {
      await share({ ...body, ...source, ...needSource, accessLevel: 'read' });
    } catch (error) {
      refreshAll();
      const outcome = isRefusal(error) ? 'was not' : 'may not have been';
      const message = `The folder was shared, but the data source ${outcome}. ${failureMessage(error)}`;
      throw new Error(message, { cause: error });
    }
    return replaced;
  };
  return { warnedOf, send };
}
