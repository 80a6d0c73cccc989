import FactCheckOutlined from '@mui/icons-material/FactCheckOutlined';
import type { ReactElement } from 'react';
import { DataTable, Link } from 'react-admin';
import { scopeInWords } from '../../contracts/review-wording.ts';
import { reviewMessages, type ReviewSummary } from '../../contracts/reviews.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { formatDate, formatNumber } from '../components/format.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Panel } from '../components/Panel.tsx';
import { CreateAction } from '../components/record-dialogs.tsx';
import { TwoLines } from '../components/Rows.tsx';
import { AccessDeniedPage } from '../layout/Notices.tsx';
import { FilterBar, SearchFilter, SelectFilter } from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { FIGURE, ListTable } from '../lists/tables.tsx';
import { ReviewChip, ReviewerName, STATUS_LABELS } from './ReviewChip.tsx';
import { ReviewDialog } from './ReviewDialog.tsx';
import { ReviewDownloads } from './ReviewDownloads.tsx';
import { pageOf, REVIEWS, useAssignedReviews } from './reviews.ts';

const Col = DataTable.Col<ReviewSummary>;

function nameCell(review: ReviewSummary): ReactElement {
  const link = <Link to={pageOf(review)}>{review.name}</Link>;
  return <TwoLines main={link} note={scopeInWords(review.folderName)} />;
}

function statusCell({ status, signedAt, withdrawnAt }: ReviewSummary): ReactElement {
  const closedAt = signedAt ?? withdrawnAt;
  return <TwoLines main={<ReviewChip status={status} />} note={closedAt && formatDate(closedAt)} />;
}

function openedCell({ openedAt, openedBy }: ReviewSummary): ReactElement {
  return <TwoLines main={formatDate(openedAt)} note={`by ${openedBy}`} />;
}

function decidedCell({ decidedCount, itemCount }: ReviewSummary): string {
  return `${formatNumber(decidedCount)} of ${formatNumber(itemCount)}`;
}

export default function ReviewList(): ReactElement {
  const seesAll = useCurrentUser().may('readAudit');
  const assigned = useAssignedReviews({ enabled: !seesAll });
  if (!seesAll && assigned?.isReviewer === false)
    return <AccessDeniedPage message={reviewMessages.denied} />;
  return (
    <>
      <PageHeader
        title="Access Reviews"
        subtitle="A reviewer keeps or revokes each grant and membership, and signs for it."
        actions={
          <CreateAction
            resource={REVIEWS}
            label="New Review"
            dialog={(close) => <ReviewDialog onClose={close} />}
          />
        }
      />
      <PagedList resource={REVIEWS} sort={{ field: 'openedAt', order: 'DESC' }}>
        <Panel>
          <FilterBar fixedColumns>
            <SearchFilter label="Search reviews" />
            <SelectFilter
              source="status"
              label="Status"
              all="All statuses"
              labels={STATUS_LABELS}
            />
          </FilterBar>
          <ListTable<ReviewSummary>
            label="Access reviews"
            empty={{
              icon: <FactCheckOutlined />,
              title: 'No reviews yet',
              description: 'Open one to have someone confirm who still needs their access.',
            }}
            noMatch={{ icon: <FactCheckOutlined />, title: 'No reviews match' }}
          >
            <Col label="Review" source="name" sx={{ minWidth: 180 }} render={nameCell} />
            <Col label="Status" source="status" className="nowrap" render={statusCell} />
            <Col label="Reviewer" render={(review) => <ReviewerName review={review} />} />
            <Col label="Opened" source="openedAt" className="nowrap" render={openedCell} />
            <Col label="Decided" {...FIGURE} render={decidedCell} />
            <Col
              label="Files"
              {...FIGURE}
              render={(review) => (review.seal ? <ReviewDownloads review={review} /> : '-')}
            />
          </ListTable>
        </Panel>
      </PagedList>
    </>
  );
}
