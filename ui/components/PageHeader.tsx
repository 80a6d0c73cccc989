import ArrowBack from '@mui/icons-material/ArrowBack';
import { Box, Tab, Tabs, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-admin';
import { Link as RouterLink, useLocation } from 'react-router';

/** Names the browser's tab. React moves the element into the document's head. */
export function PageTitle({ title }: { title: string }): ReactElement {
  return <title>{`${title} · Almanac`}</title>;
}

interface Props {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  back?: { to: string; label: string };
}

export function PageHeader({ title, subtitle, actions, back }: Props): ReactElement {
  return (
    <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'flex-end', gap: 2, mb: 3 }}>
      <PageTitle title={title} />
      <Box sx={{ flex: '1 1 280px', minWidth: 0, overflowWrap: 'anywhere' }}>
        {back && (
          <Link
            to={back.to}
            variant="body2"
            sx={{ display: 'inline-flex', alignItems: 'center', gap: 0.5, mb: 1 }}
          >
            <ArrowBack sx={{ fontSize: 16 }} />
            {back.label}
          </Link>
        )}
        <Typography variant="h1">{title}</Typography>
        {subtitle && <Box sx={{ mt: 0.5, color: 'text.secondary' }}>{subtitle}</Box>}
      </Box>
      {actions && (
        <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1 }}>
          {actions}
        </Box>
      )}
    </Box>
  );
}

interface TabsProps {
  label: string;
  /** `to` is an absolute path. The last tab that the address starts with is the current one. */
  tabs: { to: string; label: string }[];
  /** Adds what a link must carry along. */
  linkTo?: (path: string) => string;
}

export function RouteTabs({ label, tabs, linkTo }: TabsProps): ReactElement {
  const { pathname } = useLocation();
  const current = tabs.findLast(({ to }) => `${pathname}/`.startsWith(`${to}/`));
  return (
    <Tabs aria-label={label} value={current?.to ?? false} sx={{ mt: -1, mb: 3 }}>
      {tabs.map(({ to, label }) => (
        <Tab key={to} component={RouterLink} to={linkTo?.(to) ?? to} value={to} label={label} />
      ))}
    </Tabs>
  );
}
