import { Button } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { useDataProvider } from 'react-admin';
import type { Leaver } from '../../contracts/leavers.ts';
import { LIVE_REFRESH_MS } from '../api/hooks.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { formatCount } from '../components/format.ts';
import { listAll } from '../components/list-all.ts';
import { Paged } from '../components/Paged.tsx';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { LeaversDialog } from './HandOverDialog.tsx';

const WHY: Record<Leaver['status'], string> = {
  active: 'Has no right to edit',
  inactive: 'Deactivated',
  deleted: 'Deleted',
};

function describe({ status, reportCount, outsideCount }: Leaver): string {
  const outside = formatCount(outsideCount, 'schedule mails', 'schedules mail');
  const parts = [WHY[status], formatCount(reportCount, 'report')];
  return [...parts, ...(outsideCount > 0 ? [`${outside} outside`] : [])].join(' · ');
}

/**
 * Tells admins of everyone who answers for reports that they may no longer edit, whatever took the
 * right away. It shows nothing while there is nobody, or the list cannot be had.
 */
export default function LeaversPanel(): ReactElement {
  const dataProvider = useDataProvider();
  const [chosen, setChosen] = useState<Leaver | null>(null);
  const { data, error } = useQuery({
    queryKey: ['leavers'],
    queryFn: () =>
      listAll<Leaver>(dataProvider, 'leavers', { sort: { field: 'outsideCount', order: 'DESC' } }),
    enabled: useCurrentUser().may('manageUsers'),
    refetchInterval: LIVE_REFRESH_MS,
  });
  const leavers = data && !error ? data : [];

  const row = (leaver: Leaver): ReactElement => (
    <Row key={leaver.id}>
      <TwoLines main={`${leaver.userName} (${leaver.username})`} note={describe(leaver)} />
      <Button size="small" variant="outlined" onClick={() => setChosen(leaver)}>
        Hand Over
      </Button>
    </Row>
  );
  return (
    <>
      {leavers.length > 0 && (
        <Panel title="Reports to Hand Over">
          <Paged items={leavers} perPage={5}>
            {(shown) => <Rows>{shown.map(row)}</Rows>}
          </Paged>
        </Panel>
      )}
      {chosen && <LeaversDialog leavers={[chosen]} onClose={() => setChosen(null)} />}
    </>
  );
}
