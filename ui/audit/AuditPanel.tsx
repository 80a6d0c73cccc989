import { Box, Stack } from '@mui/material';
import { type ReactElement, type ReactNode, useEffect, useEffectEvent } from 'react';
import {
  ListContextProvider,
  type ListControllerResult,
  type RaRecord,
  removeEmpty,
  ResourceContextProvider,
  type SortPayload,
  useListController,
} from 'react-admin';
import { useSearchParams } from 'react-router';
import { withQuery } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';
import { DownloadButton } from '../components/buttons.tsx';
import { Panel } from '../components/Panel.tsx';
import { listSettings } from '../lists/PagedList.tsx';
import { useSetFilters } from './filters/useFilters.ts';

export const NEWEST_FIRST: SortPayload = { field: 'at', order: 'DESC' };
const FORMATS = { csv: 'CSV', xlsx: 'Excel' };

export type AuditFilter = Record<string, unknown>;

/** What one of the audit's lists is asked. */
export interface Question {
  resource: `audit/${string}`;
  filter?: AuditFilter;
  /** The parameters that stand beside the filter, such as `at`. */
  query?: Record<string, string | undefined>;
  sort: SortPayload;
  perPage?: number;
  /** For a second list on a page. Only the first has its page and order in the address. */
  isSecond?: boolean;
}

/**
 * A react-admin list whose filter inputs read and write the audit's own link parameters, such as
 * `?level=read`. The view turns those into the question's `filter`.
 */
export function useAuditList<T extends RaRecord>(question: Question): ListControllerResult<T> {
  const { resource, filter = {}, query, sort, perPage = 25, isSecond } = question;
  const list = useListController<T>(
    listSettings({
      resource,
      sort,
      perPage,
      filter: removeEmpty(filter),
      queryOptions: { meta: query },
      disableSyncWithLocation: isSecond,
    }),
  );
  const restart = useEffectEvent(() => isSecond && list.page > 1 && list.setPage(1));
  const asked = JSON.stringify([filter, query]);
  useEffect(() => void restart(), [asked]);

  const filterValues = Object.fromEntries(useSearchParams()[0]);
  const set = useSetFilters();
  function setFilters(values: Record<string, string | null>): void {
    const changed = Object.entries(values).filter(([name, value]) => value !== filterValues[name]);
    set(Object.fromEntries(changed.map(([name, value]) => [name, value ?? ''])));
  }
  return { ...list, filterValues, setFilters };
}

export interface PanelProps {
  title: string;
  subtitle?: ReactNode;
  filters?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

interface FrameProps extends PanelProps {
  list: ListControllerResult;
  /** The question whose whole answer the buttons download. */
  exported: Question;
  /** Fades the rows, which still answer an earlier question. */
  isOutdated?: boolean;
}

export function AuditFrame(props: FrameProps): ReactElement {
  const { title, subtitle, list, exported, isOutdated, filters, children } = props;
  const path = withQuery(`/api${apiPath(exported.resource)}`, {
    ...exported.query,
    filter: removeEmpty(exported.filter ?? {}),
    sort: [exported.sort.field, exported.sort.order],
  });
  const actions = (
    <Stack direction="row" sx={{ gap: 1, flexWrap: 'wrap', alignItems: 'center' }}>
      {props.actions}
      {Object.entries(FORMATS).map(([format, label]) => (
        <DownloadButton
          key={format}
          variant="outlined"
          aria-label={`Export ${label}`}
          path={withQuery(path, { format })}
        >
          {label}
        </DownloadButton>
      ))}
    </Stack>
  );
  return (
    <ResourceContextProvider value={list.resource}>
      <ListContextProvider value={list}>
        <Panel title={title} subtitle={subtitle} actions={actions}>
          {filters}
          <Box aria-busy={isOutdated} sx={{ opacity: isOutdated ? 0.4 : 1 }}>
            {children}
          </Box>
        </Panel>
      </ListContextProvider>
    </ResourceContextProvider>
  );
}

/** An audit list with its exports. */
export function AuditPanel(props: PanelProps & Question): ReactElement {
  const list = useAuditList(props);
  const exported = { ...props, sort: list.sort };
  return (
    <AuditFrame {...props} list={list} exported={exported} isOutdated={list.isPlaceholderData} />
  );
}
