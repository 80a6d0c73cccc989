// What a report's card and its row in the compact list have in common.
import { Link } from '@mui/material';
import type { ReactNode } from 'react';
import { Link as RouterLink, useNavigate } from 'react-router';
import type { InstantReport, ReportKind } from '../../contracts/reports.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import type { Layout } from '../catalogue/LayoutSwitcher.tsx';
import { useFilingEntries } from '../folders/card-parts.tsx';
import type { MenuEntry } from './CardMenu.tsx';
import { reportAddress } from './page/address.ts';
import { useCatalogueAddress } from './page/way-back.ts';
import { useMayCopy } from './useMayCopy.ts';

export type CardDialog = 'run' | 'test' | 'rehearse' | 'edit' | 'delete' | 'duplicate' | 'versions';

export interface CardProps<Report = InstantReport> {
  report: Report;
  layout: Layout;
  onOpen: (dialog: CardDialog) => void;
}

export interface ItemProps extends Omit<CardProps, 'layout'> {
  kind: ReportKind;
  /** The menu entries of this kind of report. */
  menu: MenuEntry[];
}

/** An instant report's name leads to its page. */
export function ReportName({ kind, report }: Pick<ItemProps, 'kind' | 'report'>): ReactNode {
  const catalogue = useCatalogueAddress();
  if (kind !== 'instant_report') return report.name;
  return (
    <Link
      component={RouterLink}
      to={reportAddress(report.id)}
      state={{ catalogue }}
      sx={{ fontWeight: 'inherit' }}
    >
      {report.name}
    </Link>
  );
}

export function useReportMenu({ kind, report, menu, onOpen }: ItemProps): MenuEntry[] {
  const { may } = useCurrentUser();
  const navigate = useNavigate();
  const mayCopy = useMayCopy(report);
  return [
    ...menu,
    ...useFilingEntries(report),
    { label: 'Duplicate', when: mayCopy, onChoose: () => onOpen('duplicate') },
    { label: 'Versions', onChoose: () => onOpen('versions') },
    {
      label: 'Audit History',
      when: may('readAudit'),
      onChoose: () => navigate(`/audit/history/${kind}/${report.id}`),
    },
  ];
}
