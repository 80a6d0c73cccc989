import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import EditOutlined from '@mui/icons-material/EditOutlined';
import LockOutlined from '@mui/icons-material/LockOutlined';
import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import Typography from '@mui/material/Typography';
import { type ReactElement, type ReactNode, useId } from 'react';
import { useNavigate } from 'react-router';
import type { InstantReport, ReportKind } from '../../../contracts/reports.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { formatDate } from '../../components/format.ts';
import { IconAction } from '../../components/IconAction.tsx';
import { CardMenu, type MenuEntry } from './CardMenu.tsx';

/** The dialogs that both kinds of report have. */
export type CardDialog = 'edit' | 'delete' | 'duplicate' | 'versions';

interface Props {
  kind: ReportKind;
  report: InstantReport;
  onOpen: (dialog: CardDialog) => void;
  /** The buttons and menu entries of this kind of report. */
  actions: ReactNode;
  menu: MenuEntry[];
  children: ReactNode;
}

const ROW = { display: 'flex', alignItems: 'center' };

function State({ report }: { report: InstantReport }): ReactElement {
  const dot = report.isActive ? 'success.main' : 'text.disabled';
  return (
    <Box
      sx={{
        ...ROW,
        flexWrap: 'wrap',
        columnGap: 1.5,
        typography: 'caption',
        color: 'text.secondary',
      }}
    >
      <Box sx={{ ...ROW, gap: 0.75 }}>
        <Box sx={{ width: 8, height: 8, borderRadius: '50%', bgcolor: dot }} />
        {report.isActive ? 'Active' : 'Inactive'}
      </Box>
      <span>Created {formatDate(report.createdAt)}</span>
      {report.locked && (
        <Box title="Only admins can change this report" sx={{ ...ROW, gap: 0.5 }}>
          <LockOutlined sx={{ fontSize: 13 }} />
          Locked
        </Box>
      )}
    </Box>
  );
}

export function ReportCard({ kind, report, onOpen, actions, menu, children }: Props): ReactElement {
  const { may } = useCurrentUser();
  const navigate = useNavigate();
  const titleId = useId();
  const entries: MenuEntry[] = [
    ...menu,
    { label: 'Duplicate', when: may('createReports'), onChoose: () => onOpen('duplicate') },
    { label: 'Versions', onChoose: () => onOpen('versions') },
    {
      label: 'Audit History',
      when: may('readAudit'),
      onChoose: () => navigate(`/audit/history/${kind}/${report.id}`),
    },
  ];
  return (
    <Card
      component="article"
      aria-labelledby={titleId}
      sx={{ display: 'flex', flexDirection: 'column' }}
    >
      <Box sx={{ display: 'flex', alignItems: 'flex-start', gap: 1, pt: 2, pl: 2, pr: 1.25 }}>
        <Box sx={{ flex: 1, minWidth: 0 }}>
          <Typography variant="h2" id={titleId} sx={{ mb: 0.25, overflowWrap: 'anywhere' }}>
            {report.name}
          </Typography>
          <State report={report} />
        </Box>
        <CardMenu entries={entries} />
      </Box>
      <Box sx={{ flex: 1, px: 2, py: 1.75 }}>{children}</Box>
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
