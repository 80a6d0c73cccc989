import Box from '@mui/material/Box';
import Stack from '@mui/material/Stack';
import type { ReactElement, ReactNode } from 'react';
import { withQuery } from '../api/request.ts';
import { DownloadButton } from '../components/DownloadButton.tsx';
import { FilterBar } from '../components/Filters.tsx';
import { Panel } from '../components/Panel.tsx';

const FORMATS = { csv: 'CSV', xlsx: 'Excel' };

interface Props {
  title: string;
  subtitle?: ReactNode;
  list: { path: string; isOutdated: boolean };
  filters?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** An audit view with its exports. Rows fade while they belong to an earlier question. */
export function ViewPanel({
  title,
  subtitle,
  list,
  filters,
  actions,
  children,
}: Props): ReactElement {
  const exports = Object.entries(FORMATS).map(([format, label]) => (
    <DownloadButton
      key={format}
      variant="outlined"
      aria-label={`Export ${label}`}
      path={`/api${withQuery(list.path, { format })}`}
    >
      {label}
    </DownloadButton>
  ));
  return (
    <Panel
      title={title}
      subtitle={subtitle}
      actions={
        <Stack direction="row" sx={{ gap: 1, flexWrap: 'wrap', alignItems: 'center' }}>
          {actions}
          {exports}
        </Stack>
      }
    >
      {filters && <FilterBar>{filters}</FilterBar>}
      <Box aria-busy={list.isOutdated} sx={{ opacity: list.isOutdated ? 0.4 : 1 }}>
        {children}
      </Box>
    </Panel>
  );
}
