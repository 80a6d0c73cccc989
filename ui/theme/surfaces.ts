import {
  alpha,
  type CSSObject,
  type Palette,
  type PaletteColor,
  type ThemeOptions,
} from '@mui/material';
import { rootStyle } from './palette.ts';

declare module '@mui/material/Paper' {
  interface PaperPropsVariantOverrides {
    /** A quiet box within a card or a dialog. */
    inset: true;
  }
}

const SEVERITIES = ['success', 'info', 'warning', 'error'] as const;
const ROW = { alignItems: 'center', flexWrap: 'wrap', gap: 8 };

function filled({ main, dark, contrastText }: PaletteColor): CSSObject {
  return { color: contrastText, backgroundColor: main, '&:hover': { backgroundColor: dark } };
}

/** The page, cards, tables, dialogs and notices. */
export function surfaceStyles(palette: Palette): ThemeOptions['components'] {
  const border = `1px solid ${palette.divider}`;
  const inset = { border, padding: 12, backgroundColor: palette.background.subtle };
  const raised = '0 12px 40px rgba(10, 16, 30, 0.18)';
  return {
    MuiCssBaseline: {
      styleOverrides: {
        ':focus-visible': { outline: `2px solid ${palette.primary.main}`, outlineOffset: 2 },
        '[tabindex="-1"]:focus-visible': { outline: 'none' },
        '@media (prefers-reduced-motion: reduce)': {
          '*': { transitionDuration: '0s !important' },
        },
      },
    },
    MuiPaper: rootStyle({
      backgroundImage: 'none',
      variants: [{ props: { variant: 'inset' }, style: inset }],
    }),
    // What stands in a row is centred on it, and wraps on a narrow screen.
    MuiStack: rootStyle({ variants: [{ props: { direction: 'row' }, style: ROW }] }),
    MuiCard: {
      defaultProps: { variant: 'outlined' },
      ...rootStyle({ borderRadius: 10, boxShadow: '0 1px 2px rgba(10, 16, 30, 0.04)' }),
    },
    MuiTable: { defaultProps: { size: 'small' } },
    MuiTableCell: {
      styleOverrides: {
        root: { padding: '10px 16px', borderBottom: border, fontVariantNumeric: 'tabular-nums' },
        head: {
          paddingBlock: 8,
          fontSize: 12,
          fontWeight: 600,
          whiteSpace: 'nowrap',
          color: palette.text.secondary,
          backgroundColor: palette.background.subtle,
        },
      },
    },
    MuiBackdrop: rootStyle({
      '&:not(.MuiBackdrop-invisible)': { backgroundColor: 'rgba(10, 16, 30, 0.5)' },
    }),
    MuiDialog: { styleOverrides: { paper: { border, boxShadow: raised } } },
    MuiDialogTitle: rootStyle({ fontSize: 17, fontWeight: 650 }),
    MuiDialogActions: rootStyle({ padding: '14px 24px', flexWrap: 'wrap', rowGap: 8 }),
    RaConfirm: {
      defaultProps: { fullWidth: true, maxWidth: 'xs' },
      ...rootStyle({
        '& .MuiDialogTitle-root': { paddingBottom: 12, overflowWrap: 'anywhere' },
        '& .MuiDialogContent-root': { paddingBottom: 4 },
        '& .MuiDialogActions-root .MuiButton-icon': { display: 'none' },
        '& .MuiDialogActions-root button:not(.ra-confirm)': {
          border: `1px solid ${alpha(palette.text.primary, 0.18)}`,
          color: palette.text.primary,
        },
        '& .RaConfirm-confirmPrimary': filled(palette.primary),
        '& .RaConfirm-confirmWarning': filled(palette.error),
        '& .Mui-disabled': { opacity: 0.5 },
      }),
    },
    MuiPopover: { styleOverrides: { paper: { border, boxShadow: raised } } },
    MuiMenuItem: rootStyle({ '&.Mui-focusVisible': { outlineOffset: -2 } }),
    MuiTooltip: {
      defaultProps: { disableInteractive: true },
      styleOverrides: { tooltip: { fontSize: 12, backgroundColor: '#27324a' } },
    },
    MuiChip: {
      defaultProps: { size: 'small' },
      ...rootStyle({ borderRadius: 6, fontWeight: 550 }),
    },
    MuiAlert: {
      styleOverrides: {
        root: {
          overflowWrap: 'anywhere',
          variants: SEVERITIES.map((severity) => ({
            props: { severity, variant: 'standard' },
            style: {
              color: palette.text.primary,
              backgroundColor: alpha(palette[severity].light, 0.09),
              border: `1px solid ${alpha(palette[severity].light, 0.32)}`,
            },
          })),
        },
        icon: { fontSize: 20 },
      },
    },
  };
}
