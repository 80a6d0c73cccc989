import { alpha, type Theme } from '@mui/material/styles';

export type Tone = 'primary' | 'secondary' | 'success' | 'warning' | 'error' | 'info' | 'neutral';

/** A tone as text on its own tint. */
export function tinted(theme: Theme, tone: Tone): { color: string; backgroundColor: string } {
  const color = tone === 'neutral' ? theme.palette.text.secondary : theme.palette[tone].main;
  return { color, backgroundColor: alpha(color, 0.1) };
}
