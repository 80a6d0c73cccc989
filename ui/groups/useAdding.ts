import { useRef, useState } from 'react';
import { type DataProvider, useDataProvider } from 'react-admin';
import type { User } from '../../contracts/users.ts';
import { failureMessage } from '../api/api-error.ts';
import { refreshAll } from '../api/query-client.ts';
import { formatCount, formatSome } from '../components/format.ts';
import { listAll } from '../components/list-all.ts';
import { batchesOf, type Matched, matchNames } from './pasted-names.ts';

const NAMES_SHOWN = 100;

export interface Notice {
  severity: 'info' | 'success' | 'warning' | 'error';
  text: string;
}

async function lookUp(dataProvider: DataProvider, text: string): Promise<Matched> {
  const users: User[] = [];
  for (const named of batchesOf(text))
    users.push(...(await listAll<User>(dataProvider, 'users', { filter: { named } })));
  return matchNames(text, users);
}

function noticeOf({ userIds, unknown, ambiguous }: Matched): Notice {
  const sentences = [
    `Found ${formatCount(userIds.length, 'person', 'people')}.`,
    unknown.length > 0 && `Not found, and not added: ${formatSome(unknown, NAMES_SHOWN)}.`,
    ambiguous.length > 0 &&
      `Not added, since two people go by it: ${formatSome(ambiguous, NAMES_SHOWN)}.`,
  ].filter(Boolean);
  return { severity: sentences.length > 1 ? 'warning' : 'success', text: sentences.join(' ') };
}

interface Adding {
  addList: (text: string) => void;
  addMatches: (q: string, expected: number) => void;
  /** Whether people are still being looked up. */
  isBusy: () => boolean;
  notice: Notice | null;
  setNotice: (notice: Notice) => void;
}

/** Adds people whom the server has to look up first. */
export function useAdding(add: (userIds: string[]) => void): Adding {
  const dataProvider = useDataProvider();
  const [notice, setNotice] = useState<Notice | null>(null);
  const running = useRef(0);

  async function run(work: () => Promise<Notice>): Promise<void> {
    running.current++;
    setNotice({ severity: 'info', text: 'Looking them up…' });
    try {
      setNotice(await work());
    } catch (error) {
      setNotice({ severity: 'error', text: `Nobody was added. ${failureMessage(error)}` });
    } finally {
      running.current--;
    }
  }

  async function addList(text: string): Promise<Notice> {
    const matched = await lookUp(dataProvider, text);
    add(matched.userIds);
    return noticeOf(matched);
  }

  async function addMatches(q: string, expected: number): Promise<Notice> {
    const users = await listAll<User>(dataProvider, 'users', { filter: { q } });
    if (users.length !== expected) {
      refreshAll();
      throw new Error('The matches have changed meanwhile. Check them again.');
    }
    const userIds = users.map(({ id }) => id);
    add(userIds);
    return noticeOf({ userIds, unknown: [], ambiguous: [] });
  }

  return {
    addList: (text) => void run(() => addList(text)),
    addMatches: (q, expected) => void run(() => addMatches(q, expected)),
    isBusy: () => running.current > 0,
    notice,
    setNotice,
  };
}
