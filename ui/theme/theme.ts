import { createTheme, type PaletteMode, type Theme } from '@mui/material';
import { controlStyles } from './controls.ts';
import { frameStyles, SIDEBAR } from './frame.ts';
import { listStyles } from './lists.ts';
import { PALETTES } from './palette.ts';
import { surfaceStyles } from './surfaces.ts';

function themeFor(mode: PaletteMode): Theme {
  const { palette } = createTheme({ palette: PALETTES[mode] });
  return createTheme({
    palette,
    ...SIDEBAR,
    shape: { borderRadius: 8 },
    typography: {
      fontFamily: '"Inter Variable", system-ui, sans-serif',
      h1: { fontSize: 24, fontWeight: 650, lineHeight: 1.25, letterSpacing: '-0.02em' },
      h2: { fontSize: 15, fontWeight: 620, lineHeight: 1.4, letterSpacing: '-0.005em' },
      h3: { fontSize: 14, fontWeight: 620, lineHeight: 1.4 },
      body1: { fontSize: 14 },
      body2: { fontSize: 13.5 },
      caption: { fontSize: 12, lineHeight: 1.5 },
      button: { fontSize: 13.5, fontWeight: 550, textTransform: 'none' },
    },
    components: {
      ...controlStyles(palette),
      ...surfaceStyles(palette),
      ...listStyles(palette),
      ...frameStyles(palette),
    },
  });
}

export const THEMES: Record<PaletteMode, Theme> = {
  light: themeFor('light'),
  dark: themeFor('dark'),
};
