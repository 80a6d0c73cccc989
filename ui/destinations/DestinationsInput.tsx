import Add from '@mui/icons-material/Add';
import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import {
  Box,
  Button,
  Checkbox,
  FormControlLabel,
  FormHelperText,
  FormLabel,
  Link,
  Menu,
  MenuItem,
  Paper,
} from '@mui/material';
import { type ReactElement, useId, useState } from 'react';
import { useGetList } from 'react-admin';
import { useWatch } from 'react-hook-form';
import {
  type Destination,
  DESTINATION_LABELS,
  type DestinationType,
  isChat,
  isFileStorage,
  MAX_DESTINATIONS,
  type ReportDestination,
} from '../../contracts/destinations.ts';
import { type DocumentFormat, documentFormat } from '../../contracts/layout.ts';
import { MAX_REPORT_DESTINATIONS } from '../../contracts/limits.ts';
import { IconAction } from '../components/buttons.tsx';
import { useField } from '../components/Inputs.tsx';
import { FORMAT_LABELS } from '../components/labels.ts';
import { TwoLines } from '../components/Rows.tsx';

const ALL = {
  sort: { field: 'name', order: 'ASC' },
  pagination: { page: 1, perPage: MAX_DESTINATIONS },
} as const;

function noteOn(type: DestinationType, formats: DocumentFormat[]): string {
  const label = DESTINATION_LABELS[type];
  if (isChat(type)) return `${label} · the subject, the headline figures and a link`;
  return type === 'webhook' && formats.length === 0 ? `${label} · a message without files` : label;
}

interface RowProps {
  chosen: ReportDestination;
  /** `null` if it has been deleted, and `undefined` while that is not known. */
  destination: Destination | null | undefined;
  onChange: (formats: DocumentFormat[]) => void;
  onRemove: () => void;
}

function ChosenRow({
  chosen: { formats },
  destination,
  onChange,
  onRemove,
}: RowProps): ReactElement {
  const name = destination === null ? 'A deleted destination' : (destination?.name ?? '…');
  const lacksFormat = destination && isFileStorage(destination.type) && formats.length === 0;

  function toggle(format: DocumentFormat): void {
    const others = formats.filter((each) => each !== format);
    onChange(formats.includes(format) ? others : [...others, format].sort());
  }

  return (
    <Paper variant="inset" role="group" aria-label={name} sx={{ py: 0.75 }}>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', columnGap: 1 }}>
        <Box sx={{ display: 'flex', flex: '1 1 160px', minWidth: 0 }}>
          <TwoLines main={name} note={destination && noteOn(destination.type, formats)} />
        </Box>
        <Box sx={{ display: 'flex', alignItems: 'center' }}>
          {destination &&
            !isChat(destination.type) &&
            documentFormat.options.map((format) => (
              <FormControlLabel
                key={format}
                label={FORMAT_LABELS[format]}
                control={<Checkbox size="small" checked={formats.includes(format)} />}
                onChange={() => toggle(format)}
              />
            ))}
          <IconAction label={`Remove ${name}`} onClick={onRemove}>
            <DeleteOutlined />
          </IconAction>
        </Box>
      </Box>
      {lacksFormat && <FormHelperText error>Choose at least one format</FormHelperText>}
    </Paper>
  );
}

/** A report's `destinations`, for admins. */
export function DestinationsInput(): ReactElement {
  const { value, onChange, error, ref } = useField<ReportDestination[] | undefined>('destinations');
  const chosen = value ?? [];
  const isSplit = Boolean(useWatch({ name: 'burstColumn' }));
  const list = useGetList<Destination>('destinations', ALL, { refetchOnWindowFocus: 'always' });
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const helpId = useId();

  const all = list.data;
  const offered = (all ?? []).filter(({ id }) => !chosen.some((one) => one.destinationId === id));
  const isFull = chosen.length >= MAX_REPORT_DESTINATIONS;

  function add({ id, type }: Destination): void {
    onChange([...chosen, { destinationId: id, formats: isFileStorage(type) ? ['csv'] : [] }]);
    setAnchor(null);
  }

  const setUp = (
    <Link href="/destinations" target="_blank">
      {all?.length === 0 ? 'Set one up' : 'Manage destinations'}
    </Link>
  );
  const purpose = isFull
    ? `A report can have at most ${MAX_REPORT_DESTINATIONS}.`
    : 'Also send it to a folder, SFTP, S3, Slack, Teams or a webhook.';
  const problem = error ?? list.error?.message;

  return (
    <Box
      component="fieldset"
      ref={ref}
      tabIndex={-1}
      aria-describedby={helpId}
      sx={{ display: 'grid', gap: 1, minWidth: 0, m: 0, p: 0, border: 0, outline: 0 }}
    >
      <FormLabel
        component="legend"
        sx={{ p: 0, mb: 0.75, color: 'text.primary', fontSize: 13, fontWeight: 550 }}
      >
        Destinations
      </FormLabel>
      {chosen.map((one) => (
        <ChosenRow
          key={one.destinationId}
          chosen={one}
          destination={all && (all.find(({ id }) => id === one.destinationId) ?? null)}
          onChange={(formats) =>
            onChange(chosen.map((each) => (each === one ? { ...one, formats } : each)))
          }
          onRemove={() => onChange(chosen.filter((each) => each !== one))}
        />
      ))}
      {all?.length !== 0 && (
        <Button
          size="small"
          startIcon={<Add />}
          aria-haspopup="menu"
          onClick={({ currentTarget }) => setAnchor(currentTarget)}
          disabled={!all}
          sx={{ justifySelf: 'start' }}
        >
          Add Destination
        </Button>
      )}
      <Menu open={anchor !== null} anchorEl={anchor} onClose={() => setAnchor(null)}>
        {offered.map((destination) => {
          const isBarred = isSplit && isChat(destination.type);
          const label = DESTINATION_LABELS[destination.type];
          return (
            <MenuItem
              key={destination.id}
              disabled={isBarred || isFull}
              onClick={() => add(destination)}
            >
              <TwoLines
                main={destination.name}
                note={isBarred ? `${label} · not for a split report` : label}
              />
            </MenuItem>
          );
        })}
        {offered.length === 0 && <MenuItem disabled>All are on this report</MenuItem>}
      </Menu>
      <FormHelperText id={helpId} error={problem !== undefined} sx={{ m: 0 }}>
        {problem ?? (
          <>
            {purpose} {setUp}
          </>
        )}
      </FormHelperText>
    </Box>
  );
}
