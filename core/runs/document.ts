// Joins a run's stored rows with the layout that it started with.
import { DEFAULT_BRANDING } from '../../contracts/branding.ts';
import { filesOf, type StoredResult } from '../../contracts/executions.ts';
import { sectionName } from '../../contracts/layout.ts';
import { MAX_PIVOT_BYTES } from '../../contracts/limits.ts';
import { valueText } from '../../contracts/parameter-values.ts';
import { isSplit, type ReportDefinition } from '../../contracts/reports.ts';
import type { Period } from '../../contracts/schedule.ts';
import type { Document, Part } from '../../documents/document.ts';
import { loadBranding } from '../branding/branding.ts';
import { withLabels } from '../choices/labels.ts';
import type { Core } from '../core.ts';
import type { RunValue } from './query-request.ts';
import { resultOpener } from './results.ts';

/** What a run was asked for. */
export interface Asked {
  definition: ReportDefinition;
  /** Of a run without dates, the day on which it ran. */
  period: Period;
  parameters: RunValue[];
}

export function partsFrom(
  { config }: Pick<Core, 'config'>,
  definition: ReportDefinition,
  rows: Pick<Part, 'rowCount' | 'isCut' | 'open'>[],
): Part[] {
  const locale = definition.locale ?? config.locale;
  return definition.sections.map((section, index) => {
    const own = rows[index];
    if (!own) throw new Error('The result has fewer sections than its report');
    return { ...own, section, name: sectionName(definition, index), locale };
  });
}

export function partsOf(core: Core, definition: ReportDefinition, result: StoredResult): Part[] {
  const rows = filesOf(result).map((file) => ({
    rowCount: file.rowCount,
    open: resultOpener(core, file),
  }));
  return partsFrom(core, definition, rows);
}

/** The same, for pages and downloads, which come several to a run. */
export function recentPartsOf(
  core: Core,
  definition: ReportDefinition,
  result: StoredResult,
): Part[] {
  const parts = partsOf(core, definition, result);
  return filesOf(result).map(({ fileId, bytes }, index) => {
    const part = core.recentParts.get(fileId) ?? (parts[index] as Part);
    const pivotBytes = part.section.pivot ? Math.min(4 * bytes, 2 * MAX_PIVOT_BYTES) : 0;
    core.recentParts.set(fileId, part, { size: 256 * 1024 + pivotBytes });
    return part;
  });
}

/** A split report's lists from a query are only counted, since they may name other recipients' data. */
function shownValue(definition: ReportDefinition, { name, value, label }: RunValue): string {
  const isChosen = definition.parameters.some((each) => each.name === name && each.choicesQuery);
  const isHidden = isSplit(definition) && isChosen && Array.isArray(value) && value.length > 1;
  return isHidden ? `${value.length} chosen` : valueText(label ?? value);
}

/** Enough for a run's warnings, which must not depend on the log being there. */
export function unbrandedDocument(
  core: Pick<Core, 'config'>,
  asked: Asked,
  parts: Part[],
): Document {
  const { definition, period } = asked;
  const labels = new Map(definition.parameters.map(({ name, label }) => [name, label]));
  return {
    title: definition.name,
    description: definition.description,
    locale: definition.locale ?? core.config.locale,
    period: { startDate: period.startDate, endDate: period.endDate },
    parameters: asked.parameters.map((each) => ({
      name: each.name,
      label: labels.get(each.name) ?? each.name,
      value: shownValue(definition, each),
    })),
    branding: DEFAULT_BRANDING,
    parts,
  };
}

export async function documentOf(core: Core, asked: Asked, parts: Part[]): Promise<Document> {
  return { ...unbrandedDocument(core, asked, parts), branding: await loadBranding(core) };
}

/** The whole of a stored result, with the labels of its chosen values. */
export async function storedDocument(
  core: Core,
  asked: Asked,
  result: StoredResult,
): Promise<Document> {
  const parameters = await withLabels(core, asked.parameters, result);
  return documentOf(core, { ...asked, parameters }, partsOf(core, asked.definition, result));
}
