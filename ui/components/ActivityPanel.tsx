import HistoryOutlined from '@mui/icons-material/HistoryOutlined';
import type { ReactElement, ReactNode } from 'react';
import { formatDateTime, formatRelative } from './format.ts';
import { IconTile } from './IconTile.tsx';
import { Panel } from './Panel.tsx';
import { Row, Rows, TwoLines } from './Rows.tsx';
import { EmptyState, Loaded, type Query } from './States.tsx';
import { StatusChip, toneOf } from './StatusChip.tsx';

export interface ActivityEntry {
  id: string;
  icon: ReactNode;
  text: string;
  who?: string;
  time: string;
  status: 'success' | 'warning' | 'error';
}

function Entry({ icon, text, who, time, status }: ActivityEntry): ReactElement {
  const note = (
    <>
      {who && `${who} · `}
      <time dateTime={time} title={formatDateTime(time)}>
        {formatRelative(time)}
      </time>
    </>
  );
  return (
    <Row>
      <IconTile tone={status === 'success' ? 'neutral' : toneOf(status)}>{icon}</IconTile>
      <TwoLines main={<span style={{ fontWeight: 400 }}>{text}</span>} note={note} />
      <StatusChip status={status} />
    </Row>
  );
}

export function ActivityPanel({ query }: { query: Query<ActivityEntry[]> }): ReactElement {
  const mark = query.error ? (
    <StatusChip status="warning" label="Out of date" />
  ) : (
    <StatusChip status="active" label="Live" />
  );
  return (
    <Panel title="Recent Activity" actions={mark}>
      <Loaded query={query}>
        {(entries) =>
          entries.length === 0 ? (
            <EmptyState
              icon={<HistoryOutlined />}
              title="Nothing has happened yet"
              description="Report runs, mail and uploads appear here."
            />
          ) : (
            <Rows>
              {entries.map((entry) => (
                <Entry key={entry.id} {...entry} />
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Panel>
  );
}
