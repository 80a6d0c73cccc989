import { useQueries } from '@tanstack/react-query';
import { useDataProvider, useGetList } from 'react-admin';
import type { AuditEvent, AuditSubject } from '../../../contracts/audit.ts';
import type { Section } from '../../../contracts/layout.ts';
import { linkedIds, type ReportNames } from '../../reports/versions/section-changes.ts';
import { NEWEST_FIRST } from '../AuditPanel.tsx';
import { BY_NAME } from '../subjects.ts';
import { namedIds, type Names } from './delivery-text.ts';

/** The groups, calendars and destinations that the changes name, deleted ones too. */
export function useSubjectNames(changes: AuditEvent['changes']): Names {
  const ids = namedIds(changes);
  const { data, isPending } = useGetList<AuditSubject>(
    'audit/subjects',
    { filter: { id: ids }, sort: BY_NAME, pagination: { page: 1, perPage: ids.length } },
    { enabled: ids.length > 0 },
  );
  if (isPending) return new Map(ids.map((id) => [id, '…']));
  return new Map(data?.map(({ id, name }) => [id, name]));
}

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
