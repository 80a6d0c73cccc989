import { Box } from '@mui/material';
import type { ReactElement } from 'react';
import {
  asDecided,
  DECISION_LABELS,
  earlierTermsInWords,
  GONE_LABELS,
  NO_USE,
  OUTCOME_LABELS,
  REACHES_FURTHER,
  roleIn,
  termsInWords,
  whatOf,
  whoOf,
} from '../../contracts/review-wording.ts';
import type { Outcome, ReviewItem } from '../../contracts/reviews.ts';
import { formatDate, formatDateTime } from '../components/format.ts';
import { TwoLines } from '../components/Rows.tsx';
import { StatusChip, type Tone } from '../components/StatusChip.tsx';

const OUTCOME_TONES: Record<Outcome, Tone> = {
  kept: 'success',
  revoked: 'error',
  ended: 'neutral',
  expired: 'neutral',
};

function Caution({ text }: { text: string }): ReactElement {
  return <Box sx={{ color: 'warning.main', fontWeight: 550 }}>{text}</Box>;
}

export function whoCell(item: ReviewItem): ReactElement {
  const { name, note } = whoOf(item);
  return <TwoLines main={name} note={note} />;
}

export function whatCell(item: ReviewItem): ReactElement {
  const { name, note } = whatOf(item);
  const notes = (
    <>
      {note}
      {item.reachesFurther && <Caution text={REACHES_FURTHER} />}
    </>
  );
  return <TwoLines main={name} note={notes} />;
}

/** What reaches a whole database stands out. */
function Allows({ item }: { item: ReviewItem }): ReactElement {
  const { allows, givesSql } = roleIn(asDecided(item, item.newTerms));
  return givesSql ? <Caution text={allows} /> : <Box>{allows}</Box>;
}

export function termsCell(item: ReviewItem): ReactElement {
  const { change, newTerms, outcome } = item;
  const decided = asDecided(item, newTerms);
  // An outcome says itself that the access had ended.
  const isGone = change && change.kind !== 'replaced' && outcome === null;
  const notes = (
    <>
      <Allows item={item} />
      By {decided.grantedBy} on {formatDate(decided.grantedAt)}
      {newTerms && <Caution text={earlierTermsInWords(item, formatDateTime)} />}
      {isGone && <Caution text={GONE_LABELS[change.kind]} />}
    </>
  );
  return <TwoLines main={termsInWords(decided, formatDateTime)} note={notes} />;
}

export function lastUseCell({ lastUsedAt }: ReviewItem): ReactElement | string {
  if (lastUsedAt) return formatDateTime(lastUsedAt);
  return <Box sx={{ color: 'text.secondary' }}>{NO_USE}</Box>;
}

export function decisionNote(item: ReviewItem): string | null {
  const { decidedBy, reason, outdatedDecision, isReviewersOwn, canDecide } = item;
  if (decidedBy) return reason ? `${decidedBy}: ${reason}` : `By ${decidedBy}`;
  if (outdatedDecision) return `Was "${DECISION_LABELS[outdatedDecision]}" before the change`;
  if (!isReviewersOwn) return null;
  return canDecide ? "The reviewer's own access" : "The reviewer's own: an admin decides";
}

export function decisionCell(item: ReviewItem): ReactElement {
  const label = item.decision ? DECISION_LABELS[item.decision] : 'Undecided';
  return <TwoLines main={label} note={decisionNote(item)} />;
}

export function outcomeCell({ outcome }: ReviewItem): ReactElement | null {
  if (!outcome) return null;
  return (
    <StatusChip status={outcome} label={OUTCOME_LABELS[outcome]} tone={OUTCOME_TONES[outcome]} />
  );
}

/** The item in one line, with the terms that it has now. */
export function itemLine(item: ReviewItem): string {
  const [who, what] = [whoOf(item), whatOf(item)];
  const terms = termsInWords(asDecided(item, item.newTerms), formatDateTime);
  return `${who.name} (${who.note}): ${what.note} ${what.name}, ${terms}`;
}

/** Items in a dialog. It scrolls, so it takes the focus. */
export function ItemLines({ label, items }: { label: string; items: ReviewItem[] }): ReactElement {
  return (
    <Box
      component="ul"
      aria-label={label}
      tabIndex={0}
      sx={{
        m: 0,
        pl: 2.5,
        maxHeight: 240,
        overflowY: 'auto',
        overflowWrap: 'anywhere',
        typography: 'body2',
      }}
    >
      {items.map((item) => (
        <li key={item.id}>
          {itemLine(item)}
          {item.reachesFurther && <Caution text={REACHES_FURTHER} />}
        </li>
      ))}
    </Box>
  );
}
