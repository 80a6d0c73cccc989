import Button from '@mui/material/Button';
import Card from '@mui/material/Card';
import { Fragment, type ReactElement, type ReactNode, useState } from 'react';
import { useFilters } from './useFilters.ts';

/** The question that a view answers. */
export function FilterCard({ children }: { children: ReactNode }): ReactElement {
  const { clear, isEmpty } = useFilters();
  const [clearings, setClearings] = useState(0);
  function clearAll(): void {
    clear();
    // What is half typed is in no filter, and goes only with its input.
    setClearings(clearings + 1);
  }
  return (
    <Card
      role="search"
      aria-label="Filters"
      sx={{ p: 2, display: 'flex', flexWrap: 'wrap', gap: 1.5 }}
    >
      <Fragment key={clearings}>{children}</Fragment>
      <Button disabled={isEmpty} onClick={clearAll} sx={{ mt: { xs: 'auto', md: 3 }, height: 37 }}>
        Clear
      </Button>
    </Card>
  );
}
