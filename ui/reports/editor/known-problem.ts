// What the editor can tell will fail when the report runs, though the report can be saved.
import type { Section } from '../../../contracts/layout.ts';
import { ROW_PREFIX, variablesIn } from '../../../contracts/templates.ts';
import type { SectionView } from '../../../contracts/views.ts';
import type { Draft } from '../form/draft.ts';
import { hiddenColumns } from './layout-edits.ts';

/** All that a section's query gives, the hidden ones included. */
export function columnsOf(section: Section, view: SectionView): string[] {
  return [...view.columns.map(({ name }) => name), ...hiddenColumns(section, view)];
}

/** A Markdown mail is not sent if it names a column that the first section lacks, as after a move. */
export function mailProblem(draft: Draft, first: SectionView | undefined): string | undefined {
  const { mailFormat, mailSubject, mailBody, fileName, sections } = draft;
  if (mailFormat !== 'markdown' || !first || !sections[0]) return undefined;
  const names = columnsOf(sections[0], first);
  const known = new Set(names.map((name) => (ROW_PREFIX + name).toLowerCase()));
  const unknown = [mailSubject, mailBody, fileName]
    .flatMap((template) => variablesIn(template ?? ''))
    .find((name) => name.startsWith(ROW_PREFIX) && !known.has(name.toLowerCase()));
  return (
    unknown &&
    `The mail cannot be sent: it uses {{${unknown}}}, and the first section has no such column.`
  );
}
