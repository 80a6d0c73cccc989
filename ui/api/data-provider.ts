import simpleRestProvider from 'ra-data-simple-rest';
import { type DataProvider, type fetchUtils, type SortPayload, useDataProvider } from 'react-admin';
import { accountActions } from '../auth/actions.ts';
import { deliveryActions } from '../deliveries/actions.ts';
import { reportActions } from '../reports/actions.ts';
import { type Method, request, withQuery } from './request.ts';
import { apiPath } from './resources.ts';

/** Leaves the order of a list to the server. */
export const SERVER_ORDER: SortPayload = { field: '', order: 'ASC' };

type Answer = Awaited<ReturnType<typeof fetchUtils.fetchJson>>;

/** Gives simple-rest the bare array that it expects in place of `{"<name>": [...], total}`. */
async function httpClient(url: string, options: fetchUtils.Options = {}): Promise<Answer> {
  const { pathname, searchParams } = new URL(url, location.origin);
  searchParams.delete('sort', JSON.stringify([SERVER_ORDER.field, SERVER_ORDER.order]));
  const path = apiPath(pathname.slice(1));
  const answer = await request<Record<string, unknown>>(
    (options.method ?? 'GET') as Method,
    searchParams.size > 0 ? `${path}?${searchParams}` : path,
    typeof options.body === 'string' ? JSON.parse(options.body) : undefined,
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

  /** A GET route that is no record and no list. `path` is below /api. */
  read: <T>(path: string): Promise<T> => request<T>('GET', path),

  /**
   * Has the browser stream a file to disk. `path` is from the server's root, like a `downloadUrl`.
   * A link cannot carry the Bearer token, so it carries a ticket.
   */
  async download(path: string): Promise<void> {
    const { url } = await request<{ url: string }>('POST', '/tickets', { path });
    const link = document.createElement('a');
    link.href = url;
    link.download = '';
    link.click();
  },
};

export const dataProvider = { ...records, ...actions };

/** The data provider's own methods, with their types. Records have react-admin's hooks. */
export function useActions(): typeof actions {
  return useDataProvider<typeof dataProvider>();
}
