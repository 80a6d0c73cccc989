import BoltOutlined from '@mui/icons-material/BoltOutlined';
import ScheduleSendOutlined from '@mui/icons-material/ScheduleSendOutlined';
import StarBorderRounded from '@mui/icons-material/StarBorderRounded';
import TableChartOutlined from '@mui/icons-material/TableChartOutlined';
import UploadFileOutlined from '@mui/icons-material/UploadFileOutlined';
import { Box, Button } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Link } from 'react-admin';
import type { Dashboard } from '../../contracts/dashboard.ts';
import type { Execution } from '../../contracts/executions.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { formatDateTime, formatPeriod, formatRelative } from '../components/format.ts';
import { IconTile } from '../components/IconTile.tsx';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { EmptyState } from '../components/States.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { pageOf, starterOf } from '../executions/executions.ts';
import { reportAddress } from '../reports/page/address.ts';
import { describeRows } from '../reports/runs/row-counts.ts';
import { labelledValues } from '../reports/runs/run-values.ts';

type Favourite = Dashboard['favourites'][number];

const SHOWN_AT_FIRST = 6;
const VALUE_LENGTH = 40;

const KINDS = {
  instant_report: { icon: <BoltOutlined />, noun: 'Instant report' },
  auto_mail: { icon: <ScheduleSendOutlined />, noun: 'Auto mail report' },
  master_upload: { icon: <UploadFileOutlined />, noun: 'Upload' },
};
const ONE_LINE = { overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'nowrap' };
const SIDE_BY_SIDE = {
  display: 'grid',
  gap: 2,
  gridTemplateColumns: { xs: 'minmax(0, 1fr)', lg: 'repeat(2, minmax(0, 1fr))' },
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
      <TwoLines main={name} note={<Box sx={ONE_LINE}>{description || noun}</Box>} />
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

function Favourites({ favourites, stats }: Pick<Dashboard, 'favourites' | 'stats'>): ReactElement {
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

function ResultRow({ run }: { run: Execution }): ReactElement {
  const { user } = useCurrentUser();
  const values = labelledValues(run, [], VALUE_LENGTH).map(([label, text]) => `${label}: ${text}`);
  const facts = [formatPeriod(run), ...values, describeRows(run)].filter(Boolean);
  const starter = run.startedBy === user.username && !run.asUsername ? 'you' : starterOf(run);
  return (
    <Row to={pageOf(run)}>
      <TwoLines main={run.reportName} note={facts.join(' · ')} />
      <Box
        title={formatDateTime(run.startTime)}
        sx={{ maxWidth: '35%', textAlign: 'right', typography: 'caption', color: 'text.secondary' }}
      >
        <div>{formatRelative(run.startTime)}</div>
        <Box sx={ONE_LINE}>by {starter}</Box>
      </Box>
    </Row>
  );
}

function LatestResults({ runs }: { runs: Execution[] }): ReactElement {
  const history = runs.length > 0 && (
    <Link to="/instant-reports/executions" sx={{ typography: 'body2', fontWeight: 550 }}>
      All results
    </Link>
  );
  return (
    <Panel title="Latest Results" actions={history}>
      {runs.length === 0 ? (
        <EmptyState
          icon={<TableChartOutlined />}
          title="No results yet"
          description="Run a report, and its result is one click away from here."
        />
      ) : (
        <Rows>
          {runs.map((run) => (
            <ResultRow key={run.id} run={run} />
          ))}
        </Rows>
      )}
    </Panel>
  );
}

/** What a reader's dashboard opens on. An admin's has only the favourites, once there are some. */
export function PersonalPanels(
  props: Pick<Dashboard, 'favourites' | 'latestResults' | 'stats'>,
): ReactNode {
  const { favourites, latestResults, stats } = props;
  const { may } = useCurrentUser();
  if (may('seeOthersWork'))
    return favourites.length > 0 && <Favourites favourites={favourites} stats={stats} />;
  if (stats.instantReports.total === 0) return <Favourites favourites={favourites} stats={stats} />;
  return (
    <Box sx={SIDE_BY_SIDE}>
      <Favourites favourites={favourites} stats={stats} />
      <LatestResults runs={latestResults} />
    </Box>
  );
}
