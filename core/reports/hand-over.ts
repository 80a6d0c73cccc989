import type { z } from 'zod';
import { isOutside, senderAddress } from '../../contracts/addresses.ts';
import { recipientsOf } from '../../contracts/auto-mail.ts';
import type { Actor } from '../../contracts/envelope.ts';
import { invalid } from '../../contracts/errors.ts';
import { grantMessages } from '../../contracts/grants.ts';
import {
  type HandedOver,
  type handOver,
  leaverMessages,
  type ReportInCare,
} from '../../contracts/leavers.ts';
import { isFromData } from '../../contracts/splits.ts';
import { actorOf } from '../../domain/accounts.ts';
import { isAutoMail, type Report, reportDecider, reportStream } from '../../domain/reports.ts';
import { abilitiesOn, type Asker, resourceOf } from '../access/resources.ts';
import type { Core } from '../core.ts';
import { membersOf } from '../deliveries/members.ts';
import type { Cause } from '../journal/cause.ts';

type Present = Omit<Asker, 'account'>;

/** A deleted or inactive user may edit nothing. */
export function mayEdit({ access, at }: Present, userId: string, report: Report): boolean {
  const account = access.accounts.get(userId);
  return account !== undefined && abilitiesOn({ account, access, at }, resourceOf(report)).write;
}

/** What a person has to do with a report, and where its mail goes. */
export function careOf(
  present: Present,
  ownDomains: ReadonlySet<string>,
  userId: string,
  report: Report,
): ReportInCare {
  const { id, kind, isActive } = report;
  const mail = isAutoMail(report) ? report.definition : null;
  const added = new Set(
    report.addedBy.filter((each) => each.userId === userId).map(({ address }) => address),
  );
  return {
    id,
    kind,
    name: report.definition.name,
    isActive,
    owns: report.ownerId === userId,
    lastChanged: report.changedById === userId,
    tookOver: report.heirId === userId,
    canEdit: mayEdit(present, userId, report),
    sender: mail && {
      address: mail.mailFrom,
      outside: isOutside(senderAddress(mail.mailFrom), ownDomains),
      setByThem: report.senderSetById === userId,
    },
    recipients: (mail ? recipientsOf(mail) : []).map((address) => ({
      address,
      outside: isOutside(address, ownDomains),
      setByThem: added.has(address.toLowerCase()),
    })),
    mailGroups: (mail?.mailGroupIds ?? []).map((groupId) => ({
      id: groupId,
      name: present.access.groups.get(groupId)?.name ?? null,
      memberCount: membersOf(present.access, groupId).length,
    })),
    recipientColumn: mail && isFromData(mail) ? mail.burstColumn : null,
    destinationIds: mail?.destinations.map(({ destinationId }) => destinationId) ?? [],
  };
}

interface Handing extends z.infer<typeof handOver> {
  from: Actor;
  /** Those in their care, which the read models know. */
  reports: Report[];
}

/** Each report is handed over by itself. If that is cut off, asking again does the rest. */
export async function handOverReports(
  { journal }: Core,
  present: Present,
  { from, toUserId, reports, reportIds, reason }: Handing,
  cause: Cause,
): Promise<HandedOver> {
  const heir = present.access.accounts.get(toUserId);
  if (!heir) throw invalid({ toUserId: grantMessages.unknownUser });
  if (heir.id === from.id) throw invalid({ toUserId: leaverMessages.samePerson });
  if (!heir.isActive) throw invalid({ toUserId: leaverMessages.inactiveHeir });

  const command = { type: 'HandOver', from, to: actorOf(heir), reason } as const;
  const chosen = reportIds && new Set(reportIds);
  const handed: HandedOver['reports'] = [];
  for (const { kind, id } of reports) {
    if (chosen && !chosen.has(id)) continue;
    const stream = reportStream(kind, id);
    const { state, events } = await journal.execute(stream, reportDecider, command, cause);
    if (!state || events.length === 0) continue;
    const canEdit = mayEdit(present, heir.id, state);
    handed.push({ id, kind, name: state.definition.name, canEdit });
  }
  return { reports: handed };
}
