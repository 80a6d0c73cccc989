// The look of a section's table, in a preview and in the grid.
import type { TableView } from '../../../contracts/views.ts';

export const CELLS = {
  '& td': { whiteSpace: 'pre', py: 0.75, bgcolor: 'background.paper' },
  // Close columns let twelve months and their total fit on a laptop's screen.
  '& tr > *': { px: 1, '&:first-of-type': { pl: 2 }, '&:last-of-type': { pr: 2 } },
  '& .row:hover td': { bgcolor: 'background.subtle' },
  '& tbody tr:last-child td': { borderBottom: 0 },
  '& .subtotal td, & .total td': { fontWeight: 650, bgcolor: 'background.subtle' },
  '& .total td': {
    position: 'sticky',
    bottom: 0,
    zIndex: 2,
    typography: 'body2',
    fontWeight: 700,
    color: 'text.primary',
    borderTop: 1,
    borderTopColor: 'text.secondary',
    borderBottom: 0,
  },
  '& tr td.red': { color: 'error.main' },
  '& td i': { color: 'text.secondary' },
};

const MAX_PINNED_LENGTH = 18;
export const PINNED = {
  '& tr > :first-of-type': { position: 'sticky', left: 0 },
  '& th:first-of-type, & .total td:first-of-type': { zIndex: 3 },
};

/** A first column of short names can stay in sight and still leave a phone room for the others. */
export function hasRowNames({
  columns: [first],
  lines,
}: Pick<TableView, 'columns' | 'lines'>): boolean {
  const names = [first?.label, ...lines.map(({ cells }) => cells[0])];
  return first?.type === 'text' && names.every((name) => (name ?? '').length <= MAX_PINNED_LENGTH);
}
