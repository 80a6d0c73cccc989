import { useRef } from 'react';
import { useCreate, useDataProvider, useUpdate } from 'react-admin';
import { ApiError } from './api-error.ts';

interface Versioned {
  id: string;
  version: number;
}

/** The entries of `values` that `record` does not already hold. */
function changesTo(record: object, values: object): Record<string, unknown> {
  const held = new Map(Object.entries(record));
  return Object.fromEntries(
    Object.entries(values).filter(
      ([field, value]) =>
        value !== undefined && JSON.stringify(value) !== JSON.stringify(held.get(field)),
    ),
  );
}

function staleEdit(clashes: string[]): ApiError {
  const message =
    'Someone else changed this while you were editing. Your input is kept: ' +
    'save again to apply your changes on top of theirs.';
  const warning = 'Someone else changed this too. Saving again replaces their value.';
  const errors = Object.fromEntries(clashes.map((field) => [field, warning]));
  return new ApiError(409, { code: 'stale_version', message, errors });
}

/**
 * Saves a form: creates, or edits `record` as it was when the form opened. An edit sends only what
 * was changed, so saving again after a conflict keeps the other person's changes to other fields.
 */
export function useSave<T extends Versioned>(
  resource: string,
  record?: T,
): (values: object) => Promise<T> {
  const dataProvider = useDataProvider();
  const [create] = useCreate(resource, {}, { returnPromise: true });
  const [update] = useUpdate(resource, {}, { returnPromise: true, mutationMode: 'pessimistic' });
  const editing = useRef(record && { opened: record, version: record.version });

  return async (values) => {
    const edit = editing.current;
    if (!edit) return (await create(resource, { data: values })) as T;

    const { id } = edit.opened;
    const changes = changesTo(edit.opened, values);
    try {
      const data = { ...changes, version: edit.version };
      return (await update(resource, { id, data, previousData: edit.opened })) as T;
    } catch (error) {
      if (!(error instanceof ApiError) || error.code !== 'stale_version') throw error;
      const { data: latest } = await dataProvider.getOne<T>(resource, { id });
      edit.version = latest.version;
      const theirs = changesTo(edit.opened, latest);
      throw staleEdit(Object.keys(changesTo(latest, changes)).filter((field) => field in theirs));
    }
  };
}
