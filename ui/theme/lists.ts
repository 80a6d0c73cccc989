import { alpha, type Palette, type ThemeOptions } from '@mui/material';
import { rootStyle } from './palette.ts';

/** The height of one row of filters, which the bulk actions cover while rows are selected. */
const FILTER_BAR_HEIGHT = 62;
const PHONE = '@media (max-width: 599px)';

/** react-admin's tables. A column or a span with the class `nowrap` stays on one line. */
export function listStyles(palette: Palette): ThemeOptions['components'] {
  const selection = alpha(palette.primary.main, 0.08);
  return {
    RaDataTable: rootStyle({
      '& .RaDataTable-tableWrapper': { position: 'relative', overflowX: 'auto' },
      '& .RaDataTable-table': { outlineOffset: -2 },
      '& .RaDataTable-headerRow .RaDataTable-headerCell': {
        position: 'static',
        borderRadius: 0,
        backgroundColor: palette.background.subtle,
      },
      // A long word is broken, so that it cannot push the other columns off the screen.
      '& .RaDataTable-rowCell:not(.nowrap)': {
        minWidth: 112,
        maxWidth: 340,
        overflowWrap: 'anywhere',
        [PHONE]: { minWidth: 160 },
      },
      '& .nowrap': { whiteSpace: 'nowrap' },
      '& .MuiTableCell-root:not(:first-child)': { paddingLeft: 4 },
      '& .MuiTableCell-paddingCheckbox': { width: 44, padding: '0 0 0 6px' },
      '& tbody tr:last-child td': { borderBottom: 0 },
    }),
    RaBulkActionsToolbar: rootStyle({
      '& .RaBulkActionsToolbar-toolbar': {
        height: 'auto',
        minHeight: FILTER_BAR_HEIGHT,
        flexWrap: 'wrap',
        transform: 'translateY(-100%)',
        transition: 'none',
        paddingInline: '18px 12px',
        borderRadius: 0,
        [PHONE]: { position: 'static', transform: 'none' },
        borderBottom: `1px solid ${palette.divider}`,
        background: `linear-gradient(${selection}, ${selection}), ${palette.background.paper}`,
      },
      '& .RaBulkActionsToolbar-collapsed': { display: 'none' },
    }),
    MuiCheckbox: {
      defaultProps: {
        size: 'small',
        // react-admin names a row's checkbox on its wrapper, where screen readers miss the name.
        slotProps: {
          root: { 'aria-label': undefined },
          input: (checkbox) => ({ 'aria-label': checkbox['aria-label'] }),
        },
      },
    },
  };
}
