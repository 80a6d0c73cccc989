import { useQueries } from '@tanstack/react-query';
import { useDataProvider } from 'react-admin';
import type { AuditEvent } from '../../../contracts/audit.ts';
import type { Section } from '../../../contracts/layout.ts';
import { linkedIds, type ReportNames } from '../../reports/versions/section-changes.ts';
import { NEWEST_FIRST } from '../AuditPanel.tsx';

/** The reports that changed sections link to. An auditor can read their names only in the trail. */
export function useAuditedNames(changes: AuditEvent['changes']): ReportNames {
  const dataProvider = useDataProvider();
  const { before, after } = changes.find(({ field }) => field === 'sections') ?? {};
  const ids = linkedIds([before ?? [], after ?? []].flat() as Section[]);
  const answers = useQueries({
    queries: ids.map((resourceId) => ({
      queryKey: ['audited-name', resourceId],
      queryFn: () =>
        dataProvider.getList<AuditEvent>('audit/events', {
          filter: { resourceType: 'instant_report', resourceId },
          sort: NEWEST_FIRST,
          pagination: { page: 1, perPage: 1 },
        }),
    })),
  });
  const named = ids.flatMap((id, at) => {
    const name = answers[at]?.data?.data[0]?.resourceName;
    return name ? [[id, name] as const] : [];
  });
  return new Map(named);
}
