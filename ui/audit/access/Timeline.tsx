import ChevronLeft from '@mui/icons-material/ChevronLeft';
import ChevronRight from '@mui/icons-material/ChevronRight';
import { Box, Card, IconButton, Slider, Stack, Typography } from '@mui/material';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { type DataProvider, type GetListResult, useDataProvider } from 'react-admin';
import type { AuditEvent } from '../../../contracts/audit.ts';
import { formatNumber } from '../../components/format.ts';
import { ErrorState } from '../../components/States.tsx';
import type { AuditFilter } from '../AuditPanel.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { formatMoment, shifted, withMoments } from '../time.ts';
import { useZone } from '../zone.ts';

/** Where an instant lies among the events that changed someone's access. */
interface Position {
  /** How many have happened. */
  step: number;
  steps: number;
  latest: AuditEvent | undefined;
  /** The instants of the neighbouring steps. Events of one instant make one step. */
  previous: string | undefined;
  next: string | undefined;
}

/** One of the events that affect access, counted from 1, and how many there are. */
function findOne(
  provider: DataProvider,
  filter: AuditFilter,
  order: 'ASC' | 'DESC',
  page = 1,
): Promise<GetListResult<AuditEvent>> {
  return provider.getList<AuditEvent>('audit/events', {
    filter: { ...filter, affectsAccess: true },
    sort: { field: 'at', order },
    pagination: { page, perPage: 1 },
  });
}

async function positionAt(provider: DataProvider, at: string | undefined): Promise<Position> {
  const [past, future] = await Promise.all([
    findOne(provider, { to: at }, 'DESC'),
    at ? findOne(provider, { from: shifted(at, 1) }, 'ASC') : undefined,
  ]);
  const [latest] = past.data;
  const earlier = latest && (await findOne(provider, { to: shifted(latest.at, -1) }, 'DESC'));
  const step = past.total ?? 0;
  return {
    step,
    steps: step + (future?.total ?? 0),
    latest,
    previous: earlier?.data[0]?.at,
    next: future?.data[0]?.at,
  };
}

async function instantOfStep(provider: DataProvider, step: number): Promise<string | undefined> {
  return (await findOne(provider, {}, 'ASC', step)).data[0]?.at;
}

function Caption({ position }: { position: Position }): ReactElement {
  const zone = useZone();
  const { latest, step, steps } = position;
  if (!latest) return <Typography variant="body2">Nothing had been recorded yet.</Typography>;
  return (
    <>
      <Typography component="p" variant="caption" color="textSecondary">
        Latest event that affects access, {formatNumber(step)} of {formatNumber(steps)} ·{' '}
        {formatMoment(latest.at, zone)}
      </Typography>
      <Typography variant="body2">{withMoments(latest.summary, zone)}</Typography>
    </>
  );
}

/** Moves the view's instant from one event to the next. */
export function Timeline(): ReactElement {
  const dataProvider = useDataProvider();
  const { at, set } = useFilters();
  const [dragged, setDragged] = useState<{ at: string | undefined; step: number } | null>(null);
  const { data, error, isPlaceholderData, refetch } = useQuery({
    queryKey: ['access-timeline', at],
    queryFn: () => positionAt(dataProvider, at),
    placeholderData: (previous) => previous,
  });

  function goTo(instant: string | undefined): void {
    if (instant) set({ at: instant });
  }
  const jump = useMutation({ mutationFn: (step: number) => instantOfStep(dataProvider, step) });
  const isDragged = dragged !== null && (dragged.at === at || isPlaceholderData);
  const failure = error ?? jump.error;

  // A button that turned `disabled` at the last step would drop the keyboard's focus.
  const stepButton = (label: string, icon: ReactElement, target?: string): ReactElement => (
    <IconButton
      aria-label={label}
      aria-disabled={!target || isPlaceholderData}
      onClick={() => {
        setDragged(null);
        goTo(target);
      }}
      sx={{ border: 1, borderColor: 'divider', p: 0.5, opacity: target ? 1 : 0.4 }}
    >
      {icon}
    </IconButton>
  );

  return (
    <Card component="section" aria-label="Timeline">
      <Stack direction="row" sx={{ px: 2, py: 1.25, gap: '4px 24px' }}>
        <Stack direction="row" sx={{ flex: '1 1 260px', gap: 2.5, flexWrap: 'nowrap' }}>
          {stepButton('Previous event', <ChevronLeft />, data?.previous)}
          <Slider
            size="small"
            aria-label="Event"
            min={1}
            max={Math.max(data?.steps ?? 0, 2)}
            value={isDragged ? dragged.step : (data?.step ?? 1)}
            onChange={(_, step) => setDragged({ at, step })}
            onChangeCommitted={(_, step) => jump.mutate(step, { onSuccess: goTo })}
          />
          {stepButton('Next event', <ChevronRight />, data?.next)}
        </Stack>
        <Box role="status" sx={{ flex: '2 1 380px', minHeight: 40, overflowWrap: 'anywhere' }}>
          {data && <Caption position={data} />}
        </Box>
      </Stack>
      {failure && <ErrorState error={failure} onRetry={refetch} />}
    </Card>
  );
}
