import { alpha, Box, type Theme } from '@mui/material';
import type { ReactElement } from 'react';

export type Tone = 'primary' | 'secondary' | 'success' | 'warning' | 'error' | 'info' | 'neutral';

/** A tone as text on its own tint. */
export function tinted(theme: Theme, tone: Tone): { color: string; backgroundColor: string } {
  const quiet = theme.palette.text.secondary;
  const { main, light } = tone === 'neutral' ? { main: quiet, light: quiet } : theme.palette[tone];
  return { color: main, backgroundColor: alpha(light, 0.11) };
}

const STATUSES: [Tone, string[]][] = [
  ['success', ['completed', 'success', 'sent', 'active', 'healthy']],
  ['error', ['failed', 'error', 'rejected', 'interrupted']],
  ['warning', ['cancelled', 'warning', 'partial', 'retrying', 'missed', 'completed_with_errors']],
  ['neutral', ['inactive', 'paused', 'skipped', 'expired', 'unknown']],
];

export function toneOf(status: string): Tone {
  return STATUSES.find(([, statuses]) => statuses.includes(status))?.[0] ?? 'info';
}

interface Props {
  status: string;
  /** In place of the status's own word and colour. */
  label?: string;
  tone?: Tone;
}

export function StatusChip({ status, label, tone = toneOf(status) }: Props): ReactElement {
  return (
    <Box
      component="span"
      data-tone={tone}
      sx={(theme) => ({
        ...tinted(theme, tone),
        display: 'inline-block',
        flex: 'none',
        px: 1,
        borderRadius: '6px',
        fontSize: 12,
        fontWeight: 580,
        lineHeight: '22px',
        whiteSpace: 'nowrap',
        '&::first-letter': { textTransform: label ? 'none' : 'uppercase' },
      })}
    >
      {label ?? status.replaceAll('_', ' ')}
    </Box>
  );
}
