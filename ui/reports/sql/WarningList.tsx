import Alert from '@mui/material/Alert';
import Button from '@mui/material/Button';
import type { ReactNode } from 'react';
import type { QueryWarning } from './query-warnings.ts';

interface Props {
  warnings: QueryWarning[];
  onDeclare: (name: string) => void;
  onReplace: (character: string) => void;
}

export function WarningList({ warnings, onDeclare, onReplace }: Props): ReactNode {
  const distinct = new Map(warnings.map((warning) => [warning.message, warning]));
  return [...distinct.values()].map(({ message, undeclared: name, replaceable }) => {
    const declare = name && (
      <Button color="inherit" size="small" onClick={() => onDeclare(name)}>
        Add :{name}
      </Button>
    );
    const replace = replaceable && (
      <Button color="inherit" size="small" onClick={() => onReplace(replaceable)}>
        Fix
      </Button>
    );
    return (
      <Alert key={message} severity="warning" action={declare ?? replace}>
        {message}
      </Alert>
    );
  });
}
