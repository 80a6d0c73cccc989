import { useWatch } from 'react-hook-form';
import { isFromData } from '../../../contracts/splits.ts';
import { formatCount } from '../../components/format.ts';
import type { Draft } from '../form/draft.ts';
import { DELETED_GROUP, describeDataSplit } from './audience-wording.ts';
import { useOfferedGroups } from './GroupsInput.tsx';

/** What the form's Mail To does not tell of who gets which rows. A part that does not apply is empty. */
export interface TypedAudience {
  fromData: boolean;
  split: string;
  groups: string;
  destinations: string;
}

const FIELDS = [
  'burstRecipients',
  'burstColumn',
  'burstKeyColumn',
  'burstCcColumn',
  'mailGroupIds',
  'destinations',
] as const;

export function useTypedAudience(): TypedAudience {
  const [burstRecipients, burstColumn, burstKeyColumn, burstCcColumn, groupIds, destinations] =
    useWatch<Draft, typeof FIELDS>({ name: FIELDS });
  const groups = useOfferedGroups();
  const fromData = isFromData({ burstRecipients });
  const ofListed = burstColumn ? `Split by ${burstColumn}` : '';
  return {
    fromData,
    split: fromData ? describeDataSplit({ burstColumn, burstKeyColumn, burstCcColumn }) : ofListed,
    groups: groupIds?.map((id) => groups.get(id) ?? DELETED_GROUP).join(', ') ?? '',
    destinations: destinations?.length ? formatCount(destinations.length, 'destination') : '',
  };
}
