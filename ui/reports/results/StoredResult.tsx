import type { ReactElement } from 'react';
import { useGetOne } from 'react-admin';
import type { InstantReport, ReportKind } from '../../../contracts/reports.ts';
import { RESOURCES } from '../kinds.ts';
import type { FinishedRun } from './chart-choice.ts';
import { Dashboard } from './Dashboard.tsx';
import { StoredSection } from './StoredSection.tsx';

interface Props {
  /** The execution or delivery, below /api. */
  path: string;
  kind: ReportKind;
  run: FinishedRun;
}

/** The sections of a finished run. Each loads, fails, sorts and filters on its own. */
export function StoredResult({ path, kind, run }: Props): ReactElement {
  const resource = RESOURCES[kind];
  const report = useGetOne<InstantReport>(resource, { id: run.reportId }).data;
  return (
    <Dashboard>
      {run.sections.map((_, index) => {
        const own = `${path}/sections/${index}`;
        return <StoredSection key={own} path={own} {...{ resource, report, run, index }} />;
      })}
    </Dashboard>
  );
}
