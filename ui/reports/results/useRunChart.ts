import { useState } from 'react';
import { useUpdate } from 'react-admin';
import type { Chart } from '../../../contracts/layout.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import type { SectionView } from '../../../contracts/views.ts';
import { useCommand } from '../../api/hooks.ts';
import { type FinishedRun, fits, isSameChart, placeInReport } from './chart-choice.ts';

export interface SectionOfRun {
  /** The report's resource, and the report as it is now, if it still exists. */
  resource: string;
  report: InstantReport | undefined;
  run: FinishedRun;
  index: number;
}

export interface RunChart {
  /** The one to show. */
  chart: Chart | null;
  /** The one that the run started with. */
  own: Chart | null;
  /** The report's, if it was saved after the run and fits the run's rows. */
  later: Chart | null;
  pick: (chart: Chart | null) => void;
  /** Null unless there is a choice to save, and this user may save it. */
  save: { run: () => void; isPending: boolean } | null;
}

/** A run opens with its own chart. Only if it has none does it open with one saved since. */
export function useRunChart(
  { resource, report, run, index }: SectionOfRun,
  view: SectionView | undefined,
): RunChart {
  const [picked, pick] = useState<Chart | null>();
  const place = report ? placeInReport(report, run, index) : -1;
  const saved = report?.sections[place]?.chart ?? null;
  const own = view?.chart?.chart ?? null;
  const isDrawable = view && view.rowCount > 0 && !view.figures;
  const isNew = report?.version !== run.reportVersion && !isSameChart(saved, own);
  const later = isDrawable && isNew && saved && fits(saved, view.columns) ? saved : null;
  const chart = picked === undefined ? (own ?? later) : picked;

  const [update] = useUpdate(resource, {}, { returnPromise: true });
  const save = useCommand(
    async () => {
      const sections = report?.sections.map((each, at) =>
        at === place ? { ...each, chart } : each,
      );
      const data = { sections, version: report?.version };
      await update(resource, { id: run.reportId, data });
    },
    { success: 'Chart saved with the report.' },
  );
  const canSave = report?.can.write && place >= 0;
  const isUnsaved = picked !== undefined && !isSameChart(picked, saved);
  return { chart, own, later, pick, save: canSave && isUnsaved ? save : null };
}
