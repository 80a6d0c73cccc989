import '@fontsource-variable/inter/wght.css';
import CssBaseline from '@mui/material/CssBaseline';
import { type PaletteMode, ThemeProvider } from '@mui/material/styles';
import useMediaQuery from '@mui/material/useMediaQuery';
import { type ReactElement, type ReactNode, useSyncExternalStore } from 'react';
import { observable } from '../api/observable.ts';
import { THEMES } from './theme.ts';

/** What the toggle picked. Without a choice, the theme follows the system. */
export const chosenMode = observable<PaletteMode | null>(null);

export function AppTheme({ children }: { children: ReactNode }): ReactElement {
  const systemIsDark = useMediaQuery('(prefers-color-scheme: dark)', { noSsr: true });
  const chosen = useSyncExternalStore(chosenMode.subscribe, chosenMode.get);
  return (
    <ThemeProvider theme={THEMES[chosen ?? (systemIsDark ? 'dark' : 'light')]}>
      <CssBaseline enableColorScheme />
      {children}
    </ThemeProvider>
  );
}
