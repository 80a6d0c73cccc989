// Drill-through: a column's cells lead to another report, which runs under the reader's own rights.
import { invalid } from '../../contracts/errors.ts';
import type { ColumnLink, Section } from '../../contracts/layout.ts';
import type { SectionView } from '../../contracts/views.ts';
import type { Report } from '../../domain/reports.ts';
import { abilitiesOn, type Asker, loadReport, resourceOf } from '../access/resources.ts';
import type { Core } from '../core.ts';

/** Beside its parameters, a link can fill the dates of the report that it leads to. */
const DATES = ['start_date', 'end_date'];

async function runnable(core: Core, asker: Asker, reportId: string): Promise<Report | null> {
  const report = await loadReport(core, 'instant_report', reportId);
  const mayRun = report && !report.deleted && abilitiesOn(asker, resourceOf(report)).execute;
  return mayRun ? report : null;
}

function problemWith(link: ColumnLink, { definition }: Report): string | null {
  for (const name of Object.keys(link.parameters).filter((each) => !DATES.includes(each))) {
    const declared = definition.parameters.find((each) => each.name === name);
    if (!declared) return `"${definition.name}" has no parameter ${name}`;
    if (declared.from !== undefined)
      return `${declared.label} is filled from the person who runs "${definition.name}"`;
  }
  const dates = DATES.filter((name) => name in link.parameters);
  return dates.length === 1 ? 'it must pass both start_date and end_date, or neither' : null;
}

/** Only new links are checked, so that one to a report that is gone does not block other edits. */
export async function checkLinks(
  core: Core,
  asker: Asker,
  sections: Section[],
  stored: Section[] = [],
): Promise<void> {
  const columnsOf = (all: Section[]): Section['columns'] => all.flatMap(({ columns }) => columns);
  const checked = new Set(columnsOf(stored).map(({ link }) => JSON.stringify(link)));
  for (const { name, link } of columnsOf(sections)) {
    if (!link || checked.has(JSON.stringify(link))) continue;
    const target = await runnable(core, asker, link.reportId);
    const problem = target ? problemWith(link, target) : 'it leads to no report that you may run';
    if (problem) throw invalid({ sections: `The link of "${name}" cannot be saved: ${problem}` });
  }
}

/** Leaves out the links that would only lead this reader to a refusal. */
export async function withOpenLinks(
  core: Core,
  asker: Asker,
  view: SectionView,
): Promise<SectionView> {
  const { table } = view;
  if (!table) return view;
  const open = new Set<string>();
  for (const id of new Set(table.columns.flatMap(({ link }) => link?.reportId ?? [])))
    if (await runnable(core, asker, id)) open.add(id);
  const columns = table.columns.map(({ link, ...column }) =>
    link && open.has(link.reportId) ? { ...column, link } : column,
  );
  return { ...view, table: { ...table, columns } };
}
