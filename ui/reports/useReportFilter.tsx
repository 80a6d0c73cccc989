import Chip from '@mui/material/Chip';
import type { ReactNode } from 'react';
import { useGetOne } from 'react-admin';
import { useSearchParams } from 'react-router';
import type { InstantReport, ReportKind } from '../../contracts/reports.ts';
import { RESOURCES } from './kinds.ts';

/** Narrows a history to the report in `?reportId=`. The chip names it, and takes the filter off. */
export function useReportFilter(kind: ReportKind): {
  filter: { reportId?: string };
  chip: ReactNode;
} {
  const [search, setSearch] = useSearchParams();
  const reportId = search.get('reportId') ?? '';
  const report = useGetOne<InstantReport>(
    RESOURCES[kind],
    { id: reportId },
    { enabled: reportId !== '' },
  ).data;
  const name = report?.name ?? 'One report';
  const clear = (): void =>
    setSearch([...search].filter(([key]) => key !== 'reportId' && key !== 'page'));
  const chip = reportId && (
    <Chip
      label={name}
      aria-label={`${name}: remove this filter`}
      onClick={clear}
      onDelete={clear}
    />
  );
  return { filter: reportId ? { reportId } : {}, chip };
}
