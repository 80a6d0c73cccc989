import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import EditOutlined from '@mui/icons-material/EditOutlined';
import LockOutlined from '@mui/icons-material/LockOutlined';
import { Box, Card, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useId } from 'react';
import { isOwnRows } from '../../contracts/parameters.ts';
import type { InstantReport } from '../../contracts/reports.ts';
import { IconAction } from '../components/buttons.tsx';
import { formatDate } from '../components/format.ts';
import { StatusChip } from '../components/StatusChip.tsx';
import { FavouriteButton } from '../favourites/FavouriteButton.tsx';
import { FolderLine, SelectBox } from '../folders/card-parts.tsx';
import { CardMenu } from './CardMenu.tsx';
import { type ItemProps, ReportName, useReportMenu } from './report-parts.tsx';

interface Props extends ItemProps {
  /** The buttons of this kind of report. */
  actions: ReactNode;
  children: ReactNode;
}

const ROW = { display: 'flex', alignItems: 'center' };
const FACTS = { ...ROW, flexWrap: 'wrap', columnGap: 1.5, overflowWrap: 'anywhere' };
const DESCRIPTION = {
  mb: 1.5,
  overflowWrap: 'anywhere',
  overflow: 'hidden',
  display: '-webkit-box',
  WebkitBoxOrient: 'vertical',
  WebkitLineClamp: 3,
};

function State({ report }: { report: InstantReport }): ReactElement {
  const dot = report.isActive ? 'success.main' : 'text.disabled';
  return (
    <Typography component="div" variant="caption" color="textSecondary" sx={FACTS}>
      <Box sx={{ ...ROW, gap: 0.75 }}>
        <Box sx={{ width: 8, height: 8, borderRadius: '50%', bgcolor: dot }} />
        {report.isActive ? 'Active' : 'Inactive'}
      </Box>
      <span>Created {formatDate(report.createdAt)}</span>
      {report.owner !== report.createdBy && <span>Owner: {report.owner}</span>}
      {report.sections.length > 1 && <span>{report.sections.length} sections</span>}
      {report.locked && (
        <Box title="Only admins can change this report" sx={{ ...ROW, gap: 0.5 }}>
          <LockOutlined sx={{ fontSize: 13 }} />
          Locked
        </Box>
      )}
      {isOwnRows(report.parameters) && (
        <span title="Each person who runs it gets only their own rows">
          <StatusChip status="own_rows" label="Own rows" tone="secondary" />
        </span>
      )}
    </Typography>
  );
}

export function ReportCard({ actions, children, ...item }: Props): ReactElement {
  const { kind, report, onOpen } = item;
  const titleId = useId();
  const entries = useReportMenu(item);
  return (
    <Card
      component="article"
      aria-labelledby={titleId}
      sx={{ display: 'flex', flexDirection: 'column' }}
    >
      <Box sx={{ display: 'flex', alignItems: 'flex-start', gap: 1, pt: 2, pl: 2, pr: 1.25 }}>
        <SelectBox record={report} />
        <Box sx={{ flex: 1, minWidth: 0 }}>
          <Typography variant="h2" id={titleId} sx={{ mb: 0.25, overflowWrap: 'anywhere' }}>
            <ReportName kind={kind} report={report} />
          </Typography>
          <State report={report} />
          <FolderLine record={report} />
        </Box>
        <Box sx={ROW}>
          <FavouriteButton record={report} />
          <CardMenu entries={entries} />
        </Box>
      </Box>
      <Box sx={{ flex: 1, px: 2, py: 1.75 }}>
        {report.description && (
          <Typography variant="body2" title={report.description} sx={DESCRIPTION}>
            {report.description}
          </Typography>
        )}
        {children}
      </Box>
      {(actions || report.can.write) && (
        <Box sx={{ ...ROW, pl: 2, pr: 1.25, py: 1.25, borderTop: 1, borderColor: 'divider' }}>
          <Box sx={{ ...ROW, flex: 1, flexWrap: 'wrap', gap: 1 }}>{actions}</Box>
          {report.can.write && (
            <>
              <IconAction label="Edit" onClick={() => onOpen('edit')}>
                <EditOutlined />
              </IconAction>
              <IconAction label="Delete" onClick={() => onOpen('delete')}>
                <DeleteOutlined />
              </IconAction>
            </>
          )}
        </Box>
      )}
    </Card>
  );
}
