import BoltOutlined from '@mui/icons-material/BoltOutlined';
import ScheduleSendOutlined from '@mui/icons-material/ScheduleSendOutlined';
import StarBorderRounded from '@mui/icons-material/StarBorderRounded';
import UploadFileOutlined from '@mui/icons-material/UploadFileOutlined';
import { Button, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Link } from 'react-admin';
import type { Dashboard } from '../../contracts/dashboard.ts';
import { IconTile } from '../components/IconTile.tsx';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { EmptyState } from '../components/States.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { reportAddress } from '../reports/page/address.ts';

type Favourite = Dashboard['favourites'][number];

const SHOWN_AT_FIRST = 6;

const KINDS = {
  instant_report: { icon: <BoltOutlined />, noun: 'Instant report' },
  auto_mail: { icon: <ScheduleSendOutlined />, noun: 'Auto mail report' },
  master_upload: { icon: <UploadFileOutlined />, noun: 'Upload' },
};

/** Only an instant report has a page. The others lead to their list, searched for their name. */
function addressOf({ id, resourceType, name }: Favourite): string {
  if (resourceType === 'instant_report') return reportAddress(id);
  if (resourceType === 'master_upload')
    return `/master-upload?${new URLSearchParams({ find: name })}`;
  return `/auto-mail?${new URLSearchParams({ filter: JSON.stringify({ q: name }) })}`;
}

function FavouriteRow({ favourite }: { favourite: Favourite }): ReactElement {
  const { name, description, isActive } = favourite;
  const { icon, noun } = KINDS[favourite.resourceType];
  return (
    <Row to={addressOf(favourite)}>
      <IconTile>{icon}</IconTile>
      <TwoLines
        main={name}
        note={
          <Typography variant="inherit" noWrap>
            {description || noun}
          </Typography>
        }
      />
      {!isActive && <StatusChip status="inactive" />}
    </Row>
  );
}

function Advice({ stats }: Pick<Dashboard, 'stats'>): ReactNode {
  const screens = [
    { total: stats.instantReports.total, to: '/instant-reports', label: 'Browse the reports' },
    { total: stats.autoMailReports.total, to: '/auto-mail', label: 'Browse the reports' },
    { total: stats.masterUploads.total, to: '/master-upload', label: 'Browse the uploads' },
  ];
  const screen = screens.find(({ total }) => total > 0);
  if (!screen) return 'No report is shared with you yet. Ask an administrator for access to one.';
  return (
    <>
      Click the star beside a name to keep it here.{' '}
      <Link to={screen.to} underline="always">
        {screen.label}
      </Link>
    </>
  );
}

export function FavouritesPanel({
  favourites,
  stats,
}: Pick<Dashboard, 'favourites' | 'stats'>): ReactElement {
  const [isUnfolded, setUnfolded] = useState(false);
  const shown = isUnfolded ? favourites : favourites.slice(0, SHOWN_AT_FIRST);
  const fold = favourites.length > SHOWN_AT_FIRST && (
    <Button size="small" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
      {isUnfolded ? 'Show Fewer' : `Show All ${favourites.length}`}
    </Button>
  );
  return (
    <Panel title="Favourites" actions={fold}>
      {shown.length === 0 ? (
        <EmptyState
          icon={<StarBorderRounded />}
          title="No favourites yet"
          description={<Advice stats={stats} />}
        />
      ) : (
        <Rows>
          {shown.map((favourite) => (
            <FavouriteRow key={favourite.id} favourite={favourite} />
          ))}
        </Rows>
      )}
    </Panel>
  );
}
