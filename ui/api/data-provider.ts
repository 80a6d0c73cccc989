import simpleRestProvider from 'ra-data-simple-rest';
import { type DataProvider, type fetchUtils, useDataProvider } from 'react-admin';
import { administrationActions } from '../administration/actions.ts';
import { auditActions } from '../audit/actions.ts';
import { accountActions } from '../auth/actions.ts';
import { batchActions } from '../batches/actions.ts';
import { brandingActions } from '../branding/actions.ts';
import { calendarActions } from '../calendars/actions.ts';
import { dataSourceActions } from '../data-sources/actions.ts';
import { deliveryActions } from '../deliveries/actions.ts';
import { destinationActions } from '../destinations/actions.ts';
import { favouriteActions } from '../favourites/actions.ts';
import { folderActions } from '../folders/actions.ts';
import { grantActions } from '../grants/actions.ts';
import { reportActions } from '../reports/actions.ts';
import { reviewActions } from '../reviews/actions.ts';
import { userActions } from '../users/actions.ts';
import { withAutomaticSort } from './automatic-sort.ts';
import { download, streamDownload } from './download.ts';
import { type Method, request, withQuery } from './request.ts';
import { apiPath, definitionOf } from './resources.ts';

type Answer = Awaited<ReturnType<typeof fetchUtils.fetchJson>>;

/** Gives simple-rest the bare array that it expects in place of `{"<name>": [...], total}`. */
async function httpClient(url: string, options: fetchUtils.Options = {}): Promise<Answer> {
  const { pathname, searchParams } = new URL(url, location.origin);
  const resource = pathname.slice(1);
  const path = apiPath(resource);
  const answer = await request<Record<string, unknown>>(
    (options.method ?? 'GET') as Method,
    searchParams.size > 0 ? `${path}?${searchParams}` : path,
    typeof options.body === 'string' ? JSON.parse(options.body) : undefined,
    { isSlow: definitionOf(resource)?.isSlow },
  );
  const isList = searchParams.has('filter');
  return {
    status: 200,
    body: '',
    headers: new Headers(isList ? { 'Content-Range': `items */${answer.total}` } : {}),
    json: isList ? Object.values(answer).find(Array.isArray) : answer,
  };
}

const records: DataProvider = {
  ...simpleRestProvider('', httpClient),
  /** `meta` is added to the query string, such as the audit's `{ at }`. */
  getList(resource, { meta = {}, ...params }) {
    const withMeta = simpleRestProvider('', (url) =>
      httpClient(withQuery(withAutomaticSort(url, params), meta)),
    );
    return withMeta.getList(resource, params);
  },
  /** `meta` is the query string, such as `{ reason }`. */
  delete: async (resource, { id, meta = {} }) => ({
    data: await request('DELETE', withQuery(apiPath(resource, id), meta)),
  }),
};

/** What the API does beyond listing, reading, creating, changing and deleting records. */
const actions = {
  ...accountActions,
  ...reportActions,
  ...deliveryActions,
  ...batchActions,
  ...userActions,
  ...grantActions,
  ...folderActions,
  ...favouriteActions,
  ...dataSourceActions,
  ...calendarActions,
  ...destinationActions,
  ...administrationActions,
  ...brandingActions,
  ...auditActions,
  ...reviewActions,

  /** A GET route that is no record and no list. `path` is below /api. */
  read: <T>(path: string): Promise<T> => request<T>('GET', path),

  download,
  streamDownload,
};

export type Actions = typeof actions;

export const dataProvider = { ...records, ...actions };

/** The data provider's own methods, with their types. Records have react-admin's hooks. */
export function useActions(): Actions {
  return useDataProvider<typeof dataProvider>();
}
