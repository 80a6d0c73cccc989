import FactCheckOutlined from '@mui/icons-material/FactCheckOutlined';
import type { ReactElement, ReactNode } from 'react';
import type { ReviewSummary } from '../../contracts/reviews.ts';
import { LIVE_REFRESH_MS } from '../api/hooks.ts';
import { formatCount, formatDate, formatNumber } from '../components/format.ts';
import { IconTile } from '../components/IconTile.tsx';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { pageOf, useAssignedReviews } from './reviews.ts';

function ReviewRow(props: { name: string; note: string; to: string }): ReactElement {
  return (
    <Row to={props.to}>
      <IconTile tone="info">
        <FactCheckOutlined />
      </IconTile>
      <TwoLines main={props.name} note={props.note} />
    </Row>
  );
}

function progressOf(review: ReviewSummary): string {
  if (review.status === 'signing') return 'Signing has not finished';
  const { decidedCount, itemCount, openedAt, openedBy } = review;
  const decided = `${formatNumber(decidedCount)} of ${formatCount(itemCount, 'item')} decided`;
  return `${decided} · opened by ${openedBy} on ${formatDate(openedAt)}`;
}

/** The reviews that wait for the signed-in user. With none, it shows nothing. */
export function ReviewsPanel(): ReactNode {
  const {
    waiting = [],
    overseen = [],
    unattended = [],
  } = useAssignedReviews({ refetchInterval: LIVE_REFRESH_MS }) ?? {};
  if (waiting.length + overseen.length + unattended.length === 0) return null;
  return (
    <Panel title="Access Reviews Waiting for You">
      <Rows>
        {waiting.map((review) => (
          <ReviewRow
            key={review.id}
            name={review.name}
            note={progressOf(review)}
            to={pageOf(review)}
          />
        ))}
        {unattended.map((review) => (
          <ReviewRow
            key={review.id}
            name={review.name}
            note={`Needs a new reviewer: ${review.reviewer} has been deactivated or deleted`}
            to={pageOf(review)}
          />
        ))}
        {overseen.map((review) => (
          <ReviewRow
            key={review.id}
            name={review.name}
            note={`Decide ${formatCount(review.ownItemCount, 'item')} of ${review.reviewer}'s own access`}
            to={`${pageOf(review)}?${new URLSearchParams({ filter: '{"canDecide":true}' })}`}
          />
        ))}
      </Rows>
    </Panel>
  );
}
