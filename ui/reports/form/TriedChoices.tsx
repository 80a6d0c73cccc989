import {
  Alert,
  Box,
  Table,
  TableBody,
  TableCell,
  TableHead,
  TableRow,
  Typography,
} from '@mui/material';
import type { ReactNode } from 'react';
import { PREVIEW_ROWS } from '../../../contracts/limits.ts';
import { valueText } from '../../../contracts/parameter-values.ts';
import type { Parameter } from '../../../contracts/parameters.ts';
import { formatCount } from '../../components/format.ts';
import { LoadingState } from '../../components/States.tsx';
import type { ChoicesPreview, DraftChoices } from '../sql/draft-choices.ts';
import type { FetchedChoices } from '../sql/useDraftChoices.ts';

const SHOWN_LENGTH = 60;
const LIST = {
  maxHeight: 190,
  overflow: 'auto',
  border: 1,
  borderColor: 'divider',
  borderRadius: 1,
  bgcolor: 'background.paper',
  '& td': { py: 0.5, overflowWrap: 'anywhere' },
  '& tbody tr:last-child td': { borderBottom: 0 },
};

function summaryOf({ choices, isCut }: DraftChoices, asked: ChoicesPreview): string {
  const { declared, parameters, startDate, endDate } = asked;
  const values = declared
    .filter(({ from }) => from === undefined)
    .map(({ name, label }) => `${label}: ${valueText(parameters[name] ?? null, SHOWN_LENGTH)}`);
  const used = startDate ? [`${startDate} to ${endDate}`, ...values] : values;
  const count = formatCount(choices.length, 'choice');
  const reach = isCut ? `${count} in the first ${PREVIEW_ROWS} rows` : count;
  return used.length > 0 ? `${reach}, for ${used.join('; ')}` : reach;
}

/** What a query of choices gave when it was tried. */
export function TriedChoices(props: { parameter: Parameter; tried: FetchedChoices }): ReactNode {
  const { parameter, tried } = props;
  const { asked, found, error, isLoading } = tried;
  if (isLoading) return <LoadingState height={60} />;
  if (error) {
    return (
      <Alert severity="error" sx={{ whiteSpace: 'pre-wrap' }}>
        {error.message}
        {error.errors.asUserId && ' Choose someone under Preview as User.'}
      </Alert>
    );
  }
  if (!found) return null;
  return (
    <>
      <Typography role="status" variant="caption" color="textSecondary">
        {summaryOf(found, asked)}
      </Typography>
      {found.choices.length > 0 && (
        <Box
          role="region"
          aria-label={`Choices of ${parameter.label || parameter.name}`}
          tabIndex={0}
          sx={LIST}
        >
          <Table stickyHeader size="small">
            <TableHead>
              <TableRow>
                <TableCell>Value</TableCell>
                <TableCell>Label</TableCell>
              </TableRow>
            </TableHead>
            <TableBody>
              {found.choices.map(({ value, label }) => (
                <TableRow key={value}>
                  <TableCell>{value}</TableCell>
                  <TableCell>{label}</TableCell>
                </TableRow>
              ))}
            </TableBody>
          </Table>
        </Box>
      )}
    </>
  );
}
