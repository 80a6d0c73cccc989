import IconButton from '@mui/material/IconButton';
import Tooltip from '@mui/material/Tooltip';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-router';

type Props = { label: string; children: ReactNode } & ({ onClick: () => void } | { to: string });

/** An icon button or link, named and explained by `label`. */
export function IconAction({ label, children, ...target }: Props): ReactElement {
  const behaviour = 'to' in target ? { component: Link, to: target.to } : target;
  return (
    <Tooltip title={label}>
      <IconButton size="small" sx={{ p: 0.75, '& svg': { fontSize: 18 } }} {...behaviour}>
        {children}
      </IconButton>
    </Tooltip>
  );
}
