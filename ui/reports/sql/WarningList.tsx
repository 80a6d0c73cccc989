import Alert from '@mui/material/Alert';
import Button from '@mui/material/Button';
import type { ReactNode } from 'react';
import type { QueryWarning } from './query-warnings.ts';

interface Props {
  warnings: QueryWarning[];
  onDeclare: (name: string) => void;
}

export function WarningList({ warnings, onDeclare }: Props): ReactNode {
  const distinct = new Map(warnings.map(({ message, undeclared }) => [message, undeclared]));
  return [...distinct].map(([message, name]) => {
    const declare = name && (
      <Button color="inherit" size="small" onClick={() => onDeclare(name)}>
        Add :{name}
      </Button>
    );
    return (
      <Alert key={message} severity="warning" action={declare}>
        {message}
      </Alert>
    );
  });
}
