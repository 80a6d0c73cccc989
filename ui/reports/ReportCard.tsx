import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import EditOutlined from '@mui/icons-material/EditOutlined';
import LockOutlined from '@mui/icons-material/LockOutlined';
import MoreHoriz from '@mui/icons-material/MoreHoriz';
import { Box, Card, IconButton, Menu, MenuItem, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useId, useState } from 'react';
import { flushSync } from 'react-dom';
import { useNavigate } from 'react-router';
import type { InstantReport, ReportKind } from '../../contracts/reports.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { IconAction } from '../components/buttons.tsx';
import { formatDate } from '../components/format.ts';

interface MenuEntry {
  label: string;
  onChoose: () => unknown;
  /** False hides the entry. */
  when?: boolean;
}

function CardMenu({ entries }: { entries: MenuEntry[] }): ReactElement {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  return (
    <>
      <IconButton
        size="small"
        aria-label="More actions"
        aria-haspopup="menu"
        aria-expanded={anchor !== null}
        onClick={(event) => setAnchor(event.currentTarget)}
      >
        <MoreHoriz fontSize="small" />
      </IconButton>
      <Menu
        open={anchor !== null}
        anchorEl={anchor}
        onClose={() => setAnchor(null)}
        anchorOrigin={{ vertical: 'bottom', horizontal: 'right' }}
        transformOrigin={{ vertical: 'top', horizontal: 'right' }}
      >
        {entries
          .filter(({ when = true }) => when)
          .map(({ label, onChoose }) => (
            <MenuItem
              key={label}
              onClick={() => {
                // Closing first gives the focus back to the button, for a dialog to return it to.
                flushSync(() => setAnchor(null));
                onChoose();
              }}
            >
              {label}
            </MenuItem>
          ))}
      </Menu>
    </>
  );
}

export type CardDialog = 'run' | 'test' | 'edit' | 'delete' | 'duplicate' | 'versions';

export interface CardProps<Report = InstantReport> {
  report: Report;
  onOpen: (dialog: CardDialog) => void;
}

interface Props extends CardProps {
  kind: ReportKind;
  /** The buttons and menu entries of this kind of report. */
  actions: ReactNode;
  menu: MenuEntry[];
  children: ReactNode;
}

const ROW = { display: 'flex', alignItems: 'center' };
const FACTS = { ...ROW, flexWrap: 'wrap', columnGap: 1.5 };

function State({ report }: { report: InstantReport }): ReactElement {
  const dot = report.isActive ? 'success.main' : 'text.disabled';
  return (
    <Typography component="div" variant="caption" color="textSecondary" sx={FACTS}>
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
    </Typography>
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
