import Button from '@mui/material/Button';
import Card from '@mui/material/Card';
import type { ReactElement, ReactNode } from 'react';
import { useFilters } from './useFilters.ts';

/** The question that a view answers. */
export function FilterCard({ children }: { children: ReactNode }): ReactElement {
  const { clear, isEmpty } = useFilters();
  return (
    <Card
      role="search"
      aria-label="Filters"
      sx={{ p: 2, display: 'flex', flexWrap: 'wrap', gap: 1.5 }}
    >
      {children}
      <Button disabled={isEmpty} onClick={clear} sx={{ mt: 'auto', height: 37 }}>
        Clear
      </Button>
    </Card>
  );
}
