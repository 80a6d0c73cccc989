import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import type { HealthTile, ProbeResult, SystemHealth } from '../../contracts/administration.ts';
import { LIVE_REFRESH_MS, useApi } from '../api/useApi.ts';
import { StatusChip, toneOf } from '../components/StatusChip.tsx';

const TILES: [HealthTile, string][] = [
  ['database', 'Database'],
  ['emailService', 'Email Service'],
  ['storage', 'Storage'],
  ['performance', 'Performance'],
];

function Probe({ name, status, message }: ProbeResult): ReactElement {
  const color = status === 'healthy' ? 'text.secondary' : `${toneOf(status)}.main`;
  return (
    <Box sx={{ typography: 'caption', color, overflowWrap: 'anywhere' }}>
      <Box component="span" sx={{ fontWeight: 600 }}>
        {name}:
      </Box>{' '}
      {message}
    </Box>
  );
}

export function HealthTiles(): ReactElement {
  const { data, error } = useApi<SystemHealth>('/admin/system-health', {
    refetchInterval: LIVE_REFRESH_MS,
  });
  // An old "healthy" must not stay up when the check itself fails.
  const health = error ? undefined : data;
  const gridTemplateColumns = { xs: '1fr', sm: '1fr 1fr', md: 'repeat(4, 1fr)' };
  return (
    <Box sx={{ display: 'grid', gap: 2, gridTemplateColumns }}>
      {TILES.map(([tile, label]) => (
        <Card
          key={tile}
          role="group"
          aria-label={label}
          sx={{ p: 2, borderColor: health?.[tile] === 'error' ? 'error.main' : 'divider' }}
        >
          <Box
            sx={{ display: 'flex', alignItems: 'center', justifyContent: 'space-between', mb: 1 }}
          >
            <Typography variant="h3" component="h2">
              {label}
            </Typography>
            <StatusChip status={health?.[tile] ?? (error ? 'unknown' : 'checking')} />
          </Box>
          {health?.details
            .filter((probe) => probe.tile === tile)
            .map((probe) => (
              <Probe key={probe.name} {...probe} />
            ))}
          {error && (
            <Box sx={{ typography: 'caption', color: 'text.secondary' }}>{error.message}</Box>
          )}
        </Card>
      ))}
    </Box>
  );
}
