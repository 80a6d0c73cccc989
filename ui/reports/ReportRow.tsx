import PlayArrowRounded from '@mui/icons-material/PlayArrowRounded';
import { Box, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useId } from 'react';
import { IconAction } from '../components/buttons.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { FavouriteButton } from '../favourites/FavouriteButton.tsx';
import { FolderLine, SelectBox } from '../folders/card-parts.tsx';
import { useFiling } from '../folders/filing-context.ts';
import { CardMenu, type MenuEntry } from './CardMenu.tsx';
import { type ItemProps, ReportName, useReportMenu } from './report-parts.tsx';

const ROW = {
  display: 'flex',
  alignItems: 'center',
  gap: 0.5,
  px: 1,
  py: 0.5,
  '&:hover': { bgcolor: 'action.hover' },
};
const TEXTS = { flex: 1, minWidth: 0, display: 'grid', alignItems: 'center', columnGap: 2 };
const NAME_AND_NOTE = 'minmax(0, 2fr) minmax(0, 3fr)';

interface Props extends ItemProps {
  /** The button that starts it, for someone who may. */
  run: MenuEntry;
  /** Stands in for a missing description. */
  note?: string;
  /** What is going on with it now, beside its name. */
  news?: ReactNode;
}

/** A report in the compact list. The card's other buttons are in its menu. */
export function ReportRow({ run, note, news, ...item }: Props): ReactElement {
  const { kind, report, onOpen } = item;
  const nameId = useId();
  const { tree, showsAll } = useFiling();
  const entries: MenuEntry[] = [
    { label: 'Edit', when: report.can.write, onChoose: () => onOpen('edit') },
    ...useReportMenu(item),
    { label: 'Delete', when: report.can.write, onChoose: () => onOpen('delete') },
  ];
  const hasFolderColumn = showsAll && tree.all.length > 0;
  const columns = hasFolderColumn ? `${NAME_AND_NOTE} minmax(0, 1.3fr)` : NAME_AND_NOTE;
  const description = report.description || note;
  return (
    <Box component="li" aria-labelledby={nameId} sx={ROW}>
      <Box sx={{ display: 'flex', pl: 1, '&:empty': { display: 'none' } }}>
        <SelectBox record={report} />
      </Box>
      <FavouriteButton record={report} />
      <Box sx={{ ...TEXTS, gridTemplateColumns: { xs: 'minmax(0, 1fr)', md: columns } }}>
        <Box sx={{ display: 'flex', alignItems: 'center', flexWrap: 'wrap', columnGap: 1 }}>
          <Typography
            id={nameId}
            variant="body2"
            sx={{ fontWeight: 550, overflowWrap: 'anywhere' }}
          >
            <ReportName kind={kind} report={report} />
          </Typography>
          {!report.isActive && <StatusChip status="inactive" />}
          {news}
        </Box>
        <Typography variant="body2" color="textSecondary" title={description} noWrap>
          {description}
        </Typography>
        <FolderLine record={report} inRow />
      </Box>
      <Box sx={{ width: 30, flex: 'none' }}>
        {run.when && (
          <IconAction label={run.label} onClick={run.onChoose}>
            <PlayArrowRounded color="primary" />
          </IconAction>
        )}
      </Box>
      <CardMenu entries={entries} />
    </Box>
  );
}
