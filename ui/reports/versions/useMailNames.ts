import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import { namesOfGroups, useDestinationNames, useGroupNames } from '../auto-mail/known-names.ts';
import { useCalendars } from '../schedule/useCalendars.ts';
import type { MailNames } from './changes.ts';

/** Anyone can name the groups that the report has now. */
export function useMailNames(report: InstantReport & Partial<AutoMailReport>): MailNames {
  const { mailGroups } = report;
  const isMailed = mailGroups !== undefined;
  const { calendars } = useCalendars(isMailed);
  return {
    calendars: calendars && new Map(calendars.map(({ id, name }) => [id, name])),
    groups: useGroupNames(isMailed) ?? namesOfGroups(mailGroups),
    destinations: useDestinationNames(isMailed),
  };
}
