// A signed review as a document, from which its PDF and its workbook are drawn.
import type { Seal } from '../../contracts/audit.ts';
import { conflict } from '../../contracts/errors.ts';
import { plainSection } from '../../contracts/layout.ts';
import {
  asDecided,
  DECISION_LABELS,
  earlierTermsInWords,
  NO_USE,
  notCoveredInWords,
  OTHER_ACCESS_STAYS,
  OUTCOME_LABELS,
  outcomesInWords,
  REACHES_FURTHER,
  roleIn,
  scopeInWords,
  termsInWords,
  whatOf,
  whoOf,
} from '../../contracts/review-wording.ts';
import { type ItemResult, type ListedItem, reviewMessages } from '../../contracts/reviews.ts';
import type { Cell } from '../../contracts/rows.ts';
import type { Document, Part } from '../../documents/document.ts';
import { newTermsOf } from '../../domain/review-decisions.ts';
import type { Decided, HeldReview, Signature } from '../../domain/review-state.ts';
import { rowStreamFrom } from '../../sheets/row-file/from-cells.ts';
import { loadBranding } from '../branding/branding.ts';
import type { Core } from '../core.ts';
import { loadItems, loadResults } from './store.ts';

/** The document's own words are English, so its dates are too. */
const LOCALE = 'en-US';
const DESCRIPTION =
  'The grants and memberships that there were when this review was opened, with the terms that were decided on, ' +
  'and what had become of each when it was signed. ' +
  'Times are in UTC. To check the record, verify the log with the digest under Audit, Integrity.';

function when(instant: string): string {
  return `${instant.slice(0, 10)} ${instant.slice(11, 16)}`;
}

function factsOf(review: HeldReview, signature: Signature, seal: Seal): [string, string][] {
  const { name, folder, opened, reviewer, itemCount } = review;
  const count = (number: number): string => number.toLocaleString(LOCALE);
  const outcomes = outcomesInWords(signature.outcomes).map(([label, number]): [string, string] => [
    label,
    count(number),
  ]);
  return [
    ['Access review', name],
    ['Scope', scopeInWords(folder?.path ?? null)],
    ['Opened', `${when(opened.at)} UTC by ${opened.by.username}`],
    ['Reviewer', reviewer.username],
    ['Signed', `${when(signature.at)} UTC by ${signature.by.username}`],
    ['Items', count(itemCount)],
    ...outcomes,
    ['Not covered', `${notCoveredInWords(signature.notCovered)}, added since the opening`],
    ['Seal', `Number ${seal.number}, made ${when(seal.at)} UTC`],
    ['Digest', seal.digest],
  ];
}

interface Line {
  /** With the terms that were decided on. */
  item: ListedItem;
  /** As it was listed, if that was with other terms. */
  earlier: ListedItem | null;
  decided: Decided;
  result: ItemResult;
}

type Columns = Record<string, (line: Line) => Cell>;

function notesOf({ item, earlier }: Line): string[] {
  const replaced = earlier ? [earlierTermsInWords(earlier, when)] : [];
  return item.reachesFurther ? [REACHES_FURTHER, ...replaced] : replaced;
}

const lastUsed = ({ result }: Line): string =>
  result.lastUsedAt ? when(result.lastUsedAt) : NO_USE;

/** A workbook is filtered and sorted, so each fact has a column. */
const SHEET_COLUMNS: Columns = {
  Type: ({ item }) => (item.type === 'grant' ? 'Grant' : 'Membership'),
  Who: ({ item }) => whoOf(item).name,
  Account: ({ item }) => whoOf(item).note,
  Kind: ({ item }) => whatOf(item).note,
  What: ({ item }) => whatOf(item).name,
  Terms: ({ item }) => termsInWords(item, when),
  Allows: ({ item }) => roleIn(item).allows,
  'Given by': ({ item }) => item.grantedBy,
  'Given at': ({ item }) => when(item.grantedAt),
  'Last used': lastUsed,
  Decision: ({ decided }) => DECISION_LABELS[decided.decision],
  'Decided by': ({ decided }) => decided.by.username,
  'Decided at': ({ decided }) => when(decided.at),
  Reason: ({ decided }) => decided.reason,
  Outcome: ({ result }) => OUTCOME_LABELS[result.outcome],
  Notes: (line) => notesOf(line).join('. ') || null,
};

/** A page has room for fewer. */
const PAGE_COLUMNS: Columns = {
  Who: ({ item }) => `${whoOf(item).name} (${whoOf(item).note})`,
  What: ({ item }) => `${whatOf(item).note}: ${whatOf(item).name}`,
  Terms: (line) =>
    [termsInWords(line.item, when), roleIn(line.item).allows, ...notesOf(line)].join('. '),
  'Last used': lastUsed,
  Decision: ({ decided }) =>
    `${DECISION_LABELS[decided.decision]}, by ${decided.by.username} on ${when(decided.at)}`,
  Reason: ({ decided }) => decided.reason ?? '',
  Outcome: ({ result }) => OUTCOME_LABELS[result.outcome],
};

function textPart(title: string, names: string[], rows: Cell[][]): Part {
  const columns = names.map((name) => ({ name, type: 'text' as const }));
  return {
    section: { ...plainSection(''), title },
    name: title,
    locale: LOCALE,
    rowCount: rows.length,
    open: async () => rowStreamFrom(columns, rows),
  };
}

async function itemsPart(
  core: Core,
  review: HeldReview,
  signature: Signature,
  columns: Columns,
): Promise<Part> {
  const { items } = await loadItems(core, review);
  const results = await loadResults(core, review, signature);
  const readers = Object.values(columns);
  const rows = items.map((item) => {
    const [decided, result] = [review.decisions.get(item.id), results.get(item.id)];
    if (!decided || !result) throw new Error(`Item ${item.id} of a signed review has no result`);
    const newTerms = newTermsOf(result.change, decided);
    const line = { item: asDecided(item, newTerms), earlier: newTerms && item, decided, result };
    return readers.map((read) => read(line));
  });
  return textPart('Items', Object.keys(columns), rows);
}

export function sealedParts({ signature, seal }: HeldReview): { signature: Signature; seal: Seal } {
  if (!signature || !seal) throw conflict('not_sealed', reviewMessages.notSealed);
  return { signature, seal };
}

export async function reviewDocument(
  core: Core,
  review: HeldReview,
  format: 'pdf' | 'xlsx',
): Promise<Document> {
  const { signature, seal } = sealedParts(review);
  const facts = factsOf(review, signature, seal);
  const common = {
    title: review.name,
    description: `${DESCRIPTION} ${OTHER_ACCESS_STAYS}`,
    locale: LOCALE,
    period: { startDate: review.opened.at.slice(0, 10), endDate: signature.at.slice(0, 10) },
    branding: await loadBranding(core),
  };
  if (format === 'pdf') {
    const parameters = facts.map(([label, value]) => ({ name: label, label, value }));
    return {
      ...common,
      parameters,
      parts: [await itemsPart(core, review, signature, PAGE_COLUMNS)],
    };
  }
  // A workbook shows neither a description nor parameters.
  const notes = [
    ['About', DESCRIPTION],
    ['Other access', OTHER_ACCESS_STAYS],
  ];
  const summary = textPart('Review', ['Field', 'Value'], [...facts, ...notes]);
  const items = await itemsPart(core, review, signature, SHEET_COLUMNS);
  return { ...common, parameters: [], parts: [summary, items] };
}
