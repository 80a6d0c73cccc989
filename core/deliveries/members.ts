// A report's groups stand for their active members.
import { type AutoMailDefinition, recipientsOf } from '../../contracts/auto-mail.ts';
import type { AccessState } from '../../domain/access.ts';
import type { Core } from '../core.ts';

/** The addresses of a group's active members. A deleted group has none. */
export function membersOf({ groups, accounts }: AccessState, groupId: string): string[] {
  const members = [...(groups.get(groupId)?.members.keys() ?? [])].flatMap(
    (id) => accounts.get(id) ?? [],
  );
  return members.filter(({ isActive }) => isActive).map(({ email }) => email);
}

/** The report with today's members in Mail To. One who is listed already stays where they are. */
export async function withMembers<Report extends { definition: AutoMailDefinition }>(
  core: Pick<Core, 'access'>,
  report: Report,
): Promise<Report> {
  const { definition } = report;
  if (definition.mailGroupIds.length === 0) return report;
  const access = await core.access.current();
  const listed = recipientsOf(definition);
  const members = definition.mailGroupIds.flatMap((id) => membersOf(access, id)).sort();
  const added = recipientsOf({ mailTo: listed, mailCc: members, mailBcc: [] }).slice(listed.length);
  return { ...report, definition: { ...definition, mailTo: [...definition.mailTo, ...added] } };
}
