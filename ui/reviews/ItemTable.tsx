import { Box, Button, ButtonGroup, Stack, Typography, useMediaQuery } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { DataTable, useListContext } from 'react-admin';
import { DECISION_LABELS, OTHER_ACCESS_STAYS } from '../../contracts/review-wording.ts';
import type { Decision, Review, ReviewItem } from '../../contracts/reviews.ts';
import { useActions } from '../api/data-provider.ts';
import { useCommand } from '../api/hooks.ts';
import { refreshAll } from '../api/query-client.ts';
import { ConfirmDialog } from '../components/ConfirmDialog.tsx';
import { formatCount } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import {
  ClearFilters,
  FilterBar,
  PresetFilter,
  SearchFilter,
  SelectFilter,
} from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { ListTable } from '../lists/tables.tsx';
import {
  decisionCell,
  decisionNote,
  itemLine,
  ItemLines,
  lastUseCell,
  outcomeCell,
  termsCell,
  whatCell,
  whoCell,
} from './item-cells.tsx';
import { itemsOf } from './reviews.ts';

const Col = DataTable.Col<ReviewItem>;

const DECISIONS = { none: 'Undecided', ...DECISION_LABELS };
const TYPES = { grant: 'Grants', membership: 'Memberships' };
const SHOWN = {
  'No use recorded': { unused: true },
  'Changed since opening': { changed: true },
  'Mine to decide': { canDecide: true },
};

/** A decision that waits for its reason. */
interface Asked {
  items: ReviewItem[];
  decision: Decision;
}

interface ButtonsProps {
  item: ReviewItem;
  onChoose: (decision: Decision) => void;
}

function DecisionButtons({ item, onChoose }: ButtonsProps): ReactElement {
  const button = (decision: Decision, color: 'primary' | 'error'): ReactElement => (
    <Button
      color={color}
      variant={item.decision === decision ? 'contained' : 'outlined'}
      aria-pressed={item.decision === decision}
      onClick={() => onChoose(decision)}
    >
      {DECISION_LABELS[decision]}
    </Button>
  );
  return (
    <>
      <ButtonGroup size="small" disableElevation aria-label={itemLine(item)}>
        {button('keep', 'primary')}
        {button('revoke', 'error')}
      </ButtonGroup>
      <Box sx={{ typography: 'caption', color: 'text.secondary', overflowWrap: 'anywhere' }}>
        {decisionNote(item)}
      </Box>
    </>
  );
}

function Rows({ review }: { review: Review }): ReactElement {
  const { decideReviewItems } = useActions();
  const { data: shown = [], onUnselectItems } = useListContext<ReviewItem>();
  const [asked, setAsked] = useState<Asked | null>(null);
  const isPhone = useMediaQuery((theme) => theme.breakpoints.down('sm'));
  const keep = useCommand((item: ReviewItem) => decideReviewItems(review.id, [item], 'keep'));

  function decisionOf(item: ReviewItem): ReactElement {
    if (!item.canDecide) return decisionCell(item);
    function choose(decision: Decision): void {
      if (decision === 'revoke') setAsked({ items: [item], decision });
      else if (item.decision !== 'keep') keep.run(item);
    }
    return <DecisionButtons item={item} onChoose={choose} />;
  }

  const columns = (
    <>
      <Col label="Who" source="id" sx={{ minWidth: 130 }} render={whoCell} />
      <Col label="What" sx={{ minWidth: 160 }} render={whatCell} />
      <Col label="Terms" width="30%" sx={{ minWidth: 160 }} render={termsCell} />
      <Col label="Last Used" source="lastUsedAt" className="nowrap" render={lastUseCell} />
      <Col label="Decision" width="20%" sx={{ minWidth: 160 }} render={decisionOf} />
      {review.status === 'signed' && <Col label="Outcome" render={outcomeCell} />}
    </>
  );

  /** On a phone, a decision must not be a sideways scroll away from what it is about. */
  const wholeItem = (item: ReviewItem): ReactElement => (
    <Stack spacing={1} sx={{ py: 1 }}>
      {whoCell(item)}
      {whatCell(item)}
      {termsCell(item)}
      <div>
        {item.lastUsedAt && 'Last used '}
        {lastUseCell(item)}
      </div>
      <div>{decisionOf(item)}</div>
      <div>{outcomeCell(item)}</div>
    </Stack>
  );

  const bulkActions = (items: ReviewItem[]): ReactElement => (
    <>
      <Button size="small" onClick={() => setAsked({ items, decision: 'keep' })}>
        Keep Selected
      </Button>
      <Button size="small" color="error" onClick={() => setAsked({ items, decision: 'revoke' })}>
        Revoke Selected
      </Button>
    </>
  );

  async function decide({ items, decision }: Asked, reason?: string): Promise<void> {
    await decideReviewItems(review.id, items, decision, reason).catch((error: unknown) => {
      // Shows what has changed, behind the dialog that says so.
      refreshAll();
      throw error;
    });
    if (items.length > 1) onUnselectItems();
  }

  return (
    <>
      <ListTable<ReviewItem>
        label="Items"
        bulkActions={shown.some(({ canDecide }) => canDecide) ? bulkActions : undefined}
        isRowSelectable={({ canDecide }) => canDecide}
        empty={{
          title: 'Nothing to review',
          description: 'There was no grant or membership in its scope when it was opened.',
        }}
        noMatch="No items match"
      >
        {isPhone ? <Col label="Item" render={wholeItem} /> : columns}
      </ListTable>
      {asked && (
        <ConfirmDialog
          title={`${DECISION_LABELS[asked.decision]} ${formatCount(asked.items.length, 'Item')}`}
          message="Nothing changes until the review is signed."
          confirmLabel={DECISION_LABELS[asked.decision]}
          destructive={asked.decision === 'revoke'}
          askReason
          onConfirm={(reason) => decide(asked, reason)}
          onClose={() => setAsked(null)}
        >
          <ItemLines label="Items" items={asked.items} />
          {asked.decision === 'revoke' && (
            <Typography variant="body2">{OTHER_ACCESS_STAYS}</Typography>
          )}
        </ConfirmDialog>
      )}
    </>
  );
}

export function ItemTable({ review }: { review: Review }): ReactElement {
  return (
    <PagedList resource={itemsOf(review)} perPage={50} sort={{ field: 'id', order: 'ASC' }}>
      <Panel>
        <FilterBar fixedColumns>
          <SearchFilter label="Search items" />
          <SelectFilter source="decision" label="Decision" all="All decisions" labels={DECISIONS} />
          <SelectFilter source="type" label="Type" all="All types" labels={TYPES} />
          <PresetFilter label="Show" all="All items" presets={SHOWN} />
          <ClearFilters />
        </FilterBar>
        <Rows review={review} />
      </Panel>
    </PagedList>
  );
}
