import Box from '@mui/material/Box';
import Divider from '@mui/material/Divider';
import type { ReactElement } from 'react';
import type { AuditEvent } from '../../../contracts/audit.ts';
import { Pager } from '../../components/Pager.tsx';
import { EmptyState, Loaded } from '../../components/States.tsx';
import type { AuditList } from '../useAuditList.ts';
import { EventItem } from './EventItem.tsx';

interface Props {
  list: AuditList<AuditEvent>;
  empty: string;
  inHistory?: boolean;
}

export function EventFeed({ list, empty, inHistory }: Props): ReactElement {
  return (
    <Loaded query={list}>
      {(events) =>
        events.length === 0 ? (
          <EmptyState title={empty} />
        ) : (
          <>
            <Box component="ol" sx={{ m: 0, p: 0, fontVariantNumeric: 'tabular-nums' }}>
              {events.map((event) => (
                <EventItem key={event.id} event={event} inHistory={inHistory} />
              ))}
            </Box>
            {list.total > list.perPage && <Divider />}
            <Pager {...list} />
          </>
        )
      }
    </Loaded>
  );
}
