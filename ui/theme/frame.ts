import {
  alpha,
  type CSSObject,
  type Palette,
  type PaletteColor,
  type ThemeOptions,
} from '@mui/material';
import { rootStyle } from './palette.ts';

const BAR_HEIGHT = 52;
const ON_BAR = '#f2f5fb';
const PHONE = '@media (max-width: 599.95px)';
const NARROW = '@media (max-width: 899.95px)';

export const SIDEBAR = { sidebar: { width: 232, closedWidth: 64 } };

function toast(palette: Palette, { light }: PaletteColor): CSSObject {
  const tint = alpha(light, 0.09);
  return {
    color: palette.text.primary,
    background: `linear-gradient(${tint}, ${tint}), ${palette.background.paper}`,
    border: `1px solid ${alpha(light, 0.32)}`,
  };
}

/** react-admin's layout: the top bar, the menu, and the page between them. */
export function frameStyles(palette: Palette): ThemeOptions['components'] {
  const belowBar = `calc(100dvh - ${BAR_HEIGHT}px)`;
  return {
    RaLayout: rootStyle({
      minWidth: 0,
      '& .RaLayout-appFrame.RaLayout-appFrame': { marginTop: BAR_HEIGHT },
      '& .RaLayout-contentWithSidebar .RaLayout-content': {
        display: 'block',
        minWidth: 0,
        maxWidth: 1440,
        marginInline: 'auto',
        padding: '28px 28px 64px',
        [NARROW]: { paddingTop: 16, paddingInline: 16 },
      },
    }),
    RaSkipNavigationButton: rootStyle({ '&, &:hover': { backgroundColor: palette.primary.main } }),
    RaAppBar: rootStyle({
      color: ON_BAR,
      backgroundColor: palette.background.bar,
      boxShadow: 'none',
      '& .RaAppBar-toolbar.MuiToolbar-root': {
        minHeight: BAR_HEIGHT,
        gap: 8,
        paddingInline: 12,
        [PHONE]: { gap: 4, paddingInline: 4 },
      },
      '& button.Mui-focusVisible': { outlineColor: ON_BAR },
      '& button:hover': { backgroundColor: 'rgba(255, 255, 255, 0.1)' },
    }),
    RaSidebar: rootStyle({
      height: 'auto',
      '& .RaSidebar-fixed': {
        height: belowBar,
        borderRight: `1px solid ${palette.divider}`,
        backgroundColor: palette.background.paper,
      },
      [PHONE]: { '&& .MuiPaper-root': { backgroundColor: palette.background.paper } },
    }),
    RaMenu: rootStyle({
      minHeight: '100%',
      gap: 2,
      padding: 12,
      '& .MuiMenuItem-root': {
        flex: 'none',
        minHeight: 36,
        overflow: 'hidden',
        paddingInline: 10,
        borderRadius: 8,
        fontSize: 13.5,
        fontWeight: 500,
        color: palette.text.secondary,
        '& .MuiListItemIcon-root': { minWidth: 30, color: 'inherit' },
        '& svg': { fontSize: 19 },
      },
      '& .RaMenuItemLink-active.MuiMenuItem-root': {
        color: palette.primary.main,
        backgroundColor: alpha(palette.primary.light, 0.11),
        fontWeight: 600,
      },
    }),
    RaNotification: {
      defaultProps: { anchorOrigin: { vertical: 'bottom', horizontal: 'left' } },
      ...rootStyle({
        maxWidth: 460,
        overflowWrap: 'anywhere',
        '& .MuiSnackbarContent-root': { flexWrap: 'nowrap' },
        '&& .MuiSnackbarContent-root': toast(palette, palette.info),
        '&& .RaNotification-success': toast(palette, palette.success),
        '&& .RaNotification-warning': toast(palette, palette.warning),
        '&& .RaNotification-error': toast(palette, palette.error),
      }),
    },
  };
}
