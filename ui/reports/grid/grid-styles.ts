// What the grid adds to the look of a section's table.
import { alpha, type Theme } from '@mui/material';
import { LINE_HEIGHT } from './scroll-scale.ts';

const WIDEST_TEXT = 360;
const BARE_BUTTON = {
  display: 'inline-flex',
  alignItems: 'center',
  p: 0,
  border: 0,
  borderRadius: 0.5,
  font: 'inherit',
  color: 'inherit',
  background: 'none',
  cursor: 'pointer',
};

const HEAD = {
  '& th > div': { display: 'flex' },
  '& th.right > div, & th.right .sort': { flexDirection: 'row-reverse' },
  '& th button': { ...BARE_BUTTON, '&:hover': { color: 'text.primary' } },
  '& th svg': { fontSize: 14 },
  '& th .sort': { gap: 0.25, '& svg': { opacity: 0 } },
  // A click anywhere in the header sorts.
  '& th .sort::before': { content: '""', position: 'absolute', inset: 0 },
  '& th .sort:is(:hover, :focus-visible) svg': { opacity: 0.5 },
  '& th[aria-sort] button.sort': { color: 'text.primary', '& svg': { opacity: 1 } },
  '& th .filter': {
    position: 'relative',
    px: 0.25,
    opacity: 0,
    '@media (hover: none)': { display: 'none' },
  },
  '& th:hover .filter': { opacity: 1 },
  '& th button.filtered': { opacity: 1, color: 'primary.main' },
  // Either weight may be the wider: the rows' or the total's.
  '& th::before, & th::after': {
    content: 'attr(data-longest)',
    display: 'block',
    height: 0,
    overflow: 'hidden',
    visibility: 'hidden',
    whiteSpace: 'pre',
    typography: 'body2',
    // A column's width is rounded, and a text's is not.
    pr: '2px',
  },
  '& th::after': { fontWeight: 700 },
  // Later rows may hold longer texts.
  '& th.text::before, & th.text::after': { maxWidth: WIDEST_TEXT, pr: 2 },
};

export function gridStyles({ palette }: Theme): object {
  const tint = alpha(palette.primary.main, 0.12);
  return {
    ...HEAD,
    outline: 0,
    overflowAnchor: 'none',
    '& tbody::before': { content: '""', display: 'table-row', height: 'var(--above)' },
    '& tbody::after': { content: '""', display: 'table-row', height: 'var(--below)' },
    '&& td': {
      boxSizing: 'border-box',
      height: LINE_HEIGHT,
      // Leaves the column's width to its header.
      maxWidth: 0,
      py: 0,
      overflow: 'hidden',
      textOverflow: 'ellipsis',
      fontSize: 13.5,
      lineHeight: '20px',
      fontVariantNumeric: 'tabular-nums',
      cursor: 'cell',
    },
    // A number or a date that is cut off reads as another.
    '&& td.whole': { maxWidth: 'none' },
    '& tbody td': { borderBottom: 1, borderColor: 'divider' },
    '@media screen': { '&& .total td': { bottom: 'var(--cut-off, 0px)' } },
    '& td.right': { textAlign: 'right' },
    '& td a': { color: 'primary.main', textUnderlineOffset: 2 },
    '& td.red a': { color: 'inherit' },
    '& td[aria-selected=true]': {
      backgroundImage: `linear-gradient(${tint}, ${tint})`,
      '@media (forced-colors: active)': { outline: '1px dashed', outlineOffset: -1 },
    },
    '&:focus td.active': { outline: `2px solid ${palette.primary.main}`, outlineOffset: -2 },
    '& .awaited td::after': {
      content: '""',
      display: 'block',
      height: 8,
      borderRadius: 1,
      bgcolor: 'divider',
    },
    '&& td.none': { textAlign: 'center', color: 'text.secondary', cursor: 'auto', height: 64 },
  };
}
