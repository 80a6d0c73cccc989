import { Box, Paper, Typography } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { useDataProvider } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { formatCount, formatDateTime, formatNumber } from '../components/format.ts';
import { ErrorState } from '../components/States.tsx';
import { roleOf } from '../grants/share/roles.ts';
import { holderName, isAuthorGrant } from '../grants/terms.ts';
import { type Change, termsKey } from './access-change.ts';
import { NOT_CHOSEN } from './folder-choice.ts';
import { isOpen, type Items } from './items.ts';
import { type MovePlan, movePlanQuery } from './move-plan.ts';

function describe({ grant, count }: Change, itemCount: number): string {
  const { userIsActive, expiresAt } = grant;
  const terms = [
    roleOf('folder', grant).label,
    expiresAt && `until ${formatDateTime(expiresAt)}`,
    count < itemCount && `on ${formatNumber(count)} of the ${formatNumber(itemCount)}`,
  ];
  const state = userIsActive === false ? ', inactive' : '';
  return `${holderName(grant)}${state}: ${terms.filter(Boolean).join(' ')}`;
}

const STARTS = 'These folder grants would start to cover what is moved';
const STARTS_FOR_AUTHORS = `${STARTS}, though “Can author” means only viewing unless the person also has a report's data source`;
const CEASES =
  'These folder grants would cease to cover what is moved, though people keep what other grants give them';

function Changes(props: { title: string; changes: Change[]; itemCount: number }): ReactNode {
  const { title, changes, itemCount } = props;
  if (changes.length === 0) return null;
  return (
    <div>
      <Box aria-hidden sx={{ fontWeight: 600 }}>
        {title}:
      </Box>
      <Box component="ul" aria-label={title} sx={{ m: 0, pl: 2.5 }}>
        {changes.map((change) => (
          <li key={termsKey(change.grant)}>{describe(change, itemCount)}</li>
        ))}
      </Box>
    </div>
  );
}

function openNotice({ type }: Items, { records }: MovePlan): string | null {
  const open = records.filter(isOpen).length;
  if (type === 'folder')
    return 'An upload configuration in it that is not restricted stays open to everyone.';
  if (open === 0) return null;
  const stays = 'open to everyone in any folder.';
  if (records.length === 1)
    return `This upload configuration is not restricted, so it stays ${stays}`;
  const state = open === 1 ? 'is not restricted, and stays' : 'are not restricted, and stay';
  return `${formatNumber(open)} of these ${state} ${stays}`;
}

function Plan({ items, plan }: { items: Items; plan: MovePlan }): ReactElement {
  const { records, gains, losses } = plan;
  const gone = items.records.length - records.length;
  const notice = openNotice(items, plan);
  const starts = gains.some(({ grant }) => isAuthorGrant(grant)) ? STARTS_FOR_AUTHORS : STARTS;
  return (
    <>
      <Changes title={starts} changes={gains} itemCount={records.length} />
      <Changes title={CEASES} changes={losses} itemCount={records.length} />
      {gains.length + losses.length === 0 && <div>Nobody gains or loses access by this move.</div>}
      {notice && <div>{notice}</div>}
      {gone > 0 && <div>Left out: {formatCount(gone, 'item')} deleted in the meantime.</div>}
    </>
  );
}

/** The grants that would start and cease to cover the items, in the folder that the form has. */
export function MoveAccess({ items }: { items: Items }): ReactElement {
  const folderId: string | null = useWatch({ name: 'folderId' });
  const isChosen = folderId !== NOT_CHOSEN;
  const { data, error, refetch } = useQuery({
    ...movePlanQuery(useDataProvider(), items, folderId),
    enabled: isChosen,
  });
  const waiting = isChosen ? 'Checking whose access changes…' : 'No folder is chosen yet.';
  return (
    <Paper
      variant="inset"
      aria-live="polite"
      sx={{ display: 'grid', gap: 1, typography: 'body2', overflowWrap: 'anywhere' }}
    >
      <Typography variant="body2" color="textSecondary">
        Moving changes who has access: a grant on a folder covers all that is in it and below it.
      </Typography>
      {data && <Plan items={items} plan={data} />}
      {!data && (error ? <ErrorState error={error} onRetry={refetch} /> : <div>{waiting}</div>)}
    </Paper>
  );
}
