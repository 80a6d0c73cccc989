import ExpandMore from '@mui/icons-material/ExpandMore';
import Accordion from '@mui/material/Accordion';
import AccordionDetails from '@mui/material/AccordionDetails';
import AccordionSummary from '@mui/material/AccordionSummary';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import type { InstantReportVersion } from '../../../contracts/reports.ts';
import { formatDateTime } from '../../components/format.ts';
import { StatusChip } from '../../components/StatusChip.tsx';
import { TextDiff } from '../../components/TextDiff.tsx';
import { TwoLines } from '../../components/TwoLines.tsx';
import type { Change } from './changes.ts';

export function ChangeList({ changes }: { changes: Change[] }): ReactElement[] {
  return changes.map(({ label, before, after }) => (
    <div key={label}>
      <Box sx={{ mb: 0.5, fontSize: 13, fontWeight: 550 }}>{label}</Box>
      <TextDiff before={before} after={after} />
    </div>
  ));
}

interface Props {
  entry: InstantReportVersion;
  changes: Change[];
  summary: string;
  isCurrent: boolean;
  onRestore?: () => void;
}

export function VersionEntry({
  entry,
  changes,
  summary,
  isCurrent,
  onRestore,
}: Props): ReactElement {
  return (
    <Accordion
      disableGutters
      variant="outlined"
      defaultExpanded={isCurrent}
      slotProps={{ transition: { unmountOnExit: true } }}
      sx={{ '&:not(:last-of-type)': { borderBottom: 0 }, '&::before': { display: 'none' } }}
    >
      <AccordionSummary
        id={`version-${entry.version}`}
        aria-controls={`version-${entry.version}-changes`}
        expandIcon={<ExpandMore fontSize="small" />}
        slotProps={{ content: { sx: { alignItems: 'center', gap: 1, mr: 1 } } }}
      >
        <TwoLines
          main={`Version ${entry.version}: ${summary}`}
          note={`${entry.changedBy}, ${formatDateTime(entry.changedAt)}`}
        />
        {isCurrent && <StatusChip status="current" />}
      </AccordionSummary>
      <AccordionDetails sx={{ display: 'grid', gap: 1.5, pt: 0 }}>
        {entry.reason && <Typography variant="body2">Reason: {entry.reason}</Typography>}
        <ChangeList changes={changes} />
        {onRestore && (
          <Button size="small" variant="outlined" onClick={onRestore} sx={{ justifySelf: 'start' }}>
            Restore Version {entry.version}
          </Button>
        )}
      </AccordionDetails>
    </Accordion>
  );
}
