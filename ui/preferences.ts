import { localStorageStore, memoryStore, type Store } from 'react-admin';

export const CATALOGUE_LAYOUT = 'catalogue.layout';

const DISPLAY_PREFERENCE = /^theme$|datatable|column/i;

const kept = localStorageStore();
const forgotten = memoryStore();

function storeOf(key: string): Store {
  return key === CATALOGUE_LAYOUT || DISPLAY_PREFERENCE.test(key) ? kept : forgotten;
}

/**
 * react-admin's store. The theme, the chosen columns and the catalogue's layout stay in the browser.
 * Filters and selections can name people and records, so they are held in memory and dropped when
 * the session ends.
 */
export const preferences: Store = {
  ...forgotten,
  setup() {
    kept.setup();
    forgotten.setup();
  },
  teardown() {
    kept.teardown();
    forgotten.teardown();
  },
  getItem: (key, fallback) => storeOf(key).getItem(key, fallback),
  setItem: (key, value) => storeOf(key).setItem(key, value),
  removeItem: (key) => storeOf(key).removeItem(key),
  subscribe: (key, listener) => storeOf(key).subscribe(key, listener),
};
