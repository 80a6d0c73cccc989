import Add from '@mui/icons-material/Add';
import Button from '@mui/material/Button';
import type { ReactElement } from 'react';

export function CreateButton({ onClick }: { onClick: () => void }): ReactElement {
  return (
    <Button variant="contained" startIcon={<Add />} onClick={onClick}>
      Create Report
    </Button>
  );
}
