import simpleRestProvider from 'ra-data-simple-rest';
import type { DataProvider, fetchUtils, SortPayload } from 'react-admin';
import { type Method, request } from './request.ts';

/** Leaves the order of a list to the server. */
export const SERVER_ORDER: SortPayload = { field: '', order: 'ASC' };

type Answer = Awaited<ReturnType<typeof fetchUtils.fetchJson>>;

/** Gives simple-rest the bare array that it expects in place of `{"<name>": [...], total}`. */
async function httpClient(url: string, options: fetchUtils.Options = {}): Promise<Answer> {
  const { pathname, searchParams } = new URL(url, location.origin);
  searchParams.delete('sort', JSON.stringify([SERVER_ORDER.field, SERVER_ORDER.order]));
  const answer = await request<Record<string, unknown>>(
    (options.method ?? 'GET') as Method,
    searchParams.size > 0 ? `${pathname}?${searchParams}` : pathname,
    typeof options.body === 'string' ? JSON.parse(options.body) : undefined,
    options.signal ?? undefined,
  );
  const isList = searchParams.has('filter');
  return {
    status: 200,
    body: '',
    headers: new Headers(isList ? { 'Content-Range': `items */${answer.total}` } : {}),
    json: isList ? Object.values(answer).find(Array.isArray) : answer,
  };
}

/** A resource's name is its path below /api, such as `admin/users`. */
export const dataProvider: DataProvider = simpleRestProvider('', httpClient);
