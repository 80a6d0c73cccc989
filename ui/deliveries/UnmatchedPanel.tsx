import { keepPreviousData } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { Delivery } from '../../contracts/deliveries.ts';
import type { UnmatchedKey } from '../../contracts/splits.ts';
import { useApi } from '../api/hooks.ts';
import { withQuery } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';
import { Panel } from '../components/Panel.tsx';
import { Loaded } from '../components/States.tsx';
import { RowsPagination } from '../lists/PagedList.tsx';
import { DELIVERIES } from './deliveries.ts';
import {
  listLimitNote,
  UNMATCHED_PER_PAGE as perPage,
  UNMATCHED_TITLE,
  UnmatchedTable,
} from './UnmatchedTable.tsx';

const REMEDY = 'Mend the data, then choose Resend and run the query again.';

/** For admins: the keys of a delivery whose rows went to nobody, and why. */
export function UnmatchedPanel({ delivery }: { delivery: Delivery }): ReactElement {
  const [page, setPage] = useState(1);
  const range = [(page - 1) * perPage, page * perPage - 1];
  const query = useApi<{ unmatched: UnmatchedKey[]; total: number }>(
    withQuery(`${apiPath(DELIVERIES, delivery.id)}/unmatched`, { range }),
    { placeholderData: keepPreviousData },
  );
  const notes = [listLimitNote(query.data?.total ?? 0), delivery.canResend && REMEDY];
  return (
    <Panel title={UNMATCHED_TITLE} subtitle={notes.filter(Boolean).join(' ')}>
      <Loaded query={query}>
        {({ unmatched, total }) => (
          <>
            <UnmatchedTable keys={unmatched} />
            <RowsPagination {...{ page, perPage, setPage, total }} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
