import { Button } from '@mui/material';
import type { ReactElement } from 'react';
import type { Leaver } from '../../contracts/leavers.ts';
import { formatCount } from '../components/format.ts';
import { Paged } from '../components/Paged.tsx';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { LeaversDialog } from './HandOverDialog.tsx';

const WHY: Record<Leaver['status'], string> = {
  active: 'Has no right to edit',
  inactive: 'Deactivated',
  deleted: 'Deleted',
};

function describe({ status, reportCount, outsideCount, unlistedCount }: Leaver): string {
  const outside = formatCount(outsideCount, 'schedule mails', 'schedules mail');
  const unlisted = formatCount(unlistedCount, 'schedule goes', 'schedules go');
  const parts = [
    WHY[status],
    formatCount(reportCount, 'report'),
    outsideCount > 0 && `${outside} outside`,
    unlistedCount > 0 && `${unlisted} to groups, addresses in the data or destinations`,
  ];
  return parts.filter(Boolean).join(' · ');
}

interface Props {
  leavers: Leaver[];
  /** The one whose dialog is open. It stays open after they have left the list. */
  chosen: Leaver | null;
  setChosen: (leaver: Leaver | null) => void;
}

export default function LeaverRows({ leavers, chosen, setChosen }: Props): ReactElement {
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
