import { useQueries } from '@tanstack/react-query';
import type { Section } from '../../../contracts/layout.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import { useActions } from '../../api/data-provider.ts';
import { apiPath } from '../../api/resources.ts';
import { RESOURCES } from '../kinds.ts';
import { linkedIds, type ReportNames } from './section-changes.ts';

/** The names of the reports that these sections link to, as far as this person can see them. */
export function useLinkedNames(sections: Section[]): ReportNames {
  const { read } = useActions();
  const answers = useQueries({
    queries: linkedIds(sections).map((id) => {
      const path = apiPath(RESOURCES.instant_report, id);
      return { queryKey: ['api', path], queryFn: () => read<InstantReport>(path) };
    }),
  });
  return new Map(answers.flatMap(({ data }) => (data ? [[data.id, data.name]] : [])));
}
