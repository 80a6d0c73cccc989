import type { CSSObject, PaletteMode, PaletteOptions } from '@mui/material';

declare module '@mui/material/styles' {
  interface TypeBackground {
    /** Table heads, code and other quiet areas on paper. */
    subtle: string;
    /** The top bar, which is dark in both modes. */
    bar: string;
  }
}

/**
 * Each `main` reads as text on paper and on its own tint, at a contrast of 4.5 or more.
 * `light` is what the tint is made of.
 */
export const PALETTES: Record<PaletteMode, PaletteOptions> = {
  light: {
    mode: 'light',
    primary: { main: '#2450b8', dark: '#1b3e92', contrastText: '#ffffff' },
    secondary: { main: '#6941b0' },
    success: { main: '#12683f', light: '#1fae6a' },
    warning: { main: '#845100', light: '#ffae00' },
    error: { main: '#b3261e', light: '#f0483e' },
    info: { main: '#1c5aa6' },
    text: { primary: '#172033', secondary: '#556074' },
    background: { default: '#f5f6f8', paper: '#ffffff', subtle: '#f8f9fb', bar: '#131d33' },
    divider: '#e1e4ea',
    action: { active: '#556074', hover: 'rgba(23, 32, 51, 0.04)' },
  },
  dark: {
    mode: 'dark',
    primary: { main: '#8fb0ff', dark: '#abc4ff', contrastText: '#0c1426' },
    secondary: { main: '#c3a8f7' },
    success: { main: '#62cf98' },
    warning: { main: '#eebb58' },
    error: { main: '#ff958c', dark: '#ffb0a9', contrastText: '#2a0b08' },
    info: { main: '#83b9f7' },
    text: { primary: '#e7ebf3', secondary: '#a0aabd' },
    background: { default: '#0f141e', paper: '#171e2b', subtle: '#1c2433', bar: '#0a0e16' },
    divider: '#2a3446',
    action: { active: '#a0aabd', hover: 'rgba(231, 235, 243, 0.05)' },
  },
};

export const MONOSPACE = 'ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, monospace';

/** A theme entry that only styles a component's root element. */
export function rootStyle(root: CSSObject): { styleOverrides: { root: CSSObject } } {
  return { styleOverrides: { root } };
}
