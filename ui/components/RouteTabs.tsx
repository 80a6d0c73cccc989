import Tab from '@mui/material/Tab';
import Tabs from '@mui/material/Tabs';
import type { ReactElement } from 'react';
import { Link, useLocation } from 'react-router';

interface Props {
  label: string;
  /** `to` is an absolute path. The last tab that the address starts with is the current one. */
  tabs: { to: string; label: string }[];
  /** Adds what a link must carry along. */
  linkTo?: (path: string) => string;
}

export function RouteTabs({ label, tabs, linkTo }: Props): ReactElement {
  const { pathname } = useLocation();
  const current = tabs.findLast(({ to }) => `${pathname}/`.startsWith(`${to}/`));
  return (
    <Tabs aria-label={label} value={current?.to ?? false} sx={{ mt: -1, mb: 3 }}>
      {tabs.map(({ to, label }) => (
        <Tab key={to} component={Link} to={linkTo?.(to) ?? to} value={to} label={label} />
      ))}
    </Tabs>
  );
}
