import { type ReactNode, useState } from 'react';
import { type DataProvider, useDataProvider, useNotify } from 'react-admin';
import type { Group } from '../../contracts/groups.ts';
import type { Leaver } from '../../contracts/leavers.ts';
import { failureMessage } from '../api/api-error.ts';
import { listAll } from '../components/list-all.ts';
import { LeaversDialog } from './HandOverDialog.tsx';

/** A user or a group, as a grant names them. */
interface Holder {
  userId?: string | null;
  groupId?: string | null;
}

export interface LossProps {
  /** Is told who may just have lost the right to edit a report. */
  onEditingLost: (holders: Holder[]) => void;
}

async function leaversAmong(dataProvider: DataProvider, holders: Holder[]): Promise<Leaver[]> {
  const leavers = holders.length > 0 ? await listAll<Leaver>(dataProvider, 'leavers') : [];
  if (leavers.length === 0) return [];
  const userIds = new Set(holders.map(({ userId }) => userId));
  for (const id of new Set(holders.flatMap(({ groupId }) => groupId ?? []))) {
    const { data: group } = await dataProvider.getOne<Group>('groups', { id });
    for (const memberId of group.memberIds) userIds.add(memberId);
  }
  return leavers.filter(({ id }) => userIds.has(id));
}

interface LeaverOffer {
  /** Opens the offer if any of them leaves something behind, and says whether it did. Never fails. */
  check: (holders: Holder[]) => Promise<boolean>;
  /** To be rendered where it outlives the dialog that made the change. */
  offer: ReactNode;
}

/** Offers a hand-over after a change of access. */
export function useLeaverOffer(onClosed?: () => void): LeaverOffer {
  const dataProvider = useDataProvider();
  const notify = useNotify();
  const [leavers, setLeavers] = useState<Leaver[]>([]);

  async function check(holders: Holder[]): Promise<boolean> {
    try {
      const found = await leaversAmong(dataProvider, holders);
      if (found.length > 0) setLeavers(found);
      return found.length > 0;
    } catch (error) {
      const advice = 'Look on the dashboard later for reports to hand over.';
      notify(`${advice} They could not be listed now. ${failureMessage(error)}`, {
        type: 'warning',
      });
      return false;
    }
  }

  function close(): void {
    setLeavers([]);
    onClosed?.();
  }
  return {
    check,
    offer: leavers.length > 0 && <LeaversDialog leavers={leavers} onClose={close} />,
  };
}
