import { alpha, type Theme } from '@mui/material/styles';

export type Tone = 'primary' | 'secondary' | 'success' | 'warning' | 'error' | 'info' | 'neutral';

/** A tone as text on its own tint. */
export function tinted(theme: Theme, tone: Tone): { color: string; backgroundColor: string } {
  const quiet = theme.palette.text.secondary;
  const { main, light } = tone === 'neutral' ? { main: quiet, light: quiet } : theme.palette[tone];
  return { color: main, backgroundColor: alpha(light, 0.11) };
}
