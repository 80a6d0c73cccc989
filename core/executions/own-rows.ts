// Fills a report's own-rows parameters from the person who runs it, or whom an admin runs it as.
import { may } from '../../contracts/access.ts';
import { attributeValues } from '../../contracts/attributes.ts';
import { forbidden, invalid, Refusal } from '../../contracts/errors.ts';
import { ownRowsMessages, type OwnValues, sourceName } from '../../contracts/own-rows.ts';
import {
  type FilledValue,
  type ResolvedParameters,
  resolvedValueOf,
} from '../../contracts/parameter-values.ts';
import {
  attributeOf,
  FROM_EMAIL,
  listsProblem,
  type Parameter,
  problemWith,
} from '../../contracts/parameters.ts';
import { attributesOf } from '../../domain/access.ts';
import type { Account } from '../../domain/accounts.ts';
import type { Report } from '../../domain/reports.ts';
import { Denied } from '../access/authorise.ts';
import { abilitiesOn, type Asker, resourceOf } from '../access/resources.ts';

/** The person whose rows a run or a preview gives. */
export interface Viewer extends Asker {
  /** Set when that is not the caller. */
  as?: { asUserId: string; asUsername: string };
}

export function checkMaySeeAs({ account }: Asker, asUserId: string | undefined): void {
  if (asUserId !== undefined && !may(account, 'seeOthersRows'))
    throw forbidden(ownRowsMessages.adminsOnly);
}

export function viewerOf(asker: Asker, asUserId: string | undefined): Viewer {
  const { account, access, at } = asker;
  checkMaySeeAs(asker, asUserId);
  if (asUserId === undefined || asUserId === account.id) return { account, access, at };
  const other = access.accounts.get(asUserId);
  if (!other) throw invalid({ asUserId: ownRowsMessages.unknownUser });
  return { account: other, access, at, as: { asUserId, asUsername: other.username } };
}

/** Anyone can register any address, so one that is not proved is no value. */
function provedEmail({ email, emailProof }: Account): string | null {
  return emailProof ? email : null;
}

function valueOf({ account, access }: Viewer, declared: Parameter): FilledValue | null {
  const attribute = attributeOf(declared);
  if (attribute === undefined)
    return declared.from === FROM_EMAIL ? provedEmail(account) : account.username;
  const values = attributeValues(attributesOf(access, account), attribute);
  return values.length > 0 ? values : null;
}

function missingMessage({ account, as }: Viewer, declared: Parameter): string {
  const opening = `This report shows each person the rows of their own ${sourceName(declared)}`;
  if (declared.from !== FROM_EMAIL) {
    const remedy = may(account, 'seeOthersRows')
      ? 'Choose a person to see it as.'
      : 'An administrator can set it.';
    return as
      ? `${opening}, and ${as.asUsername} has none. Set it on their account or on one of their groups.`
      : `${opening}, and you have none. ${remedy}`;
  }
  return as
    ? `${opening}, and that of ${as.asUsername} is not confirmed. They confirm it by setting a password from a mailed link.`
    : `${opening}, and yours is not confirmed. To confirm it, reset your password from the sign-in page.`;
}

/** In a few words, why someone's runs would be refused, as in "Has no region". */
export function lackOf(viewer: Viewer, parameters: Parameter[]): string | null {
  for (const declared of parameters.filter(({ from }) => from !== undefined)) {
    const value = valueOf(viewer, declared);
    if (value === null)
      return declared.from === FROM_EMAIL
        ? 'Has no confirmed address'
        : `Has no ${sourceName(declared)}`;
    if (problemWith(declared, value))
      return `Their ${sourceName(declared)} does not fit this report`;
  }
  return null;
}

/** The caller's own right to run it is the guard's to check. A draft has no grants yet. */
function problemWithViewer(viewer: Viewer, report: Report | null): string | null {
  const { as, account } = viewer;
  if (!as) return null;
  if (!account.isActive) return `The account of ${as.asUsername} is not active.`;
  if (report && !abilitiesOn(viewer, resourceOf(report)).execute)
    return `${as.asUsername} may not run this report. Share it with them first.`;
  return null;
}

/** The viewer's values for the parameters with `from`, or why they could not run the report. */
export function ownValuesOf(
  viewer: Viewer,
  parameters: Parameter[],
  report: Report | null,
): OwnValues {
  const refused = (problem: string): OwnValues => ({ limits: [], problem });
  const barred = problemWithViewer(viewer, report);
  if (barred) return refused(barred);

  const limits: OwnValues['limits'] = [];
  for (const declared of parameters) {
    const { name, from } = declared;
    if (from === undefined) continue;
    const value = valueOf(viewer, declared);
    if (value === null) return refused(missingMessage(viewer, declared));
    const problem = problemWith(declared, value);
    if (problem) {
      const whose = viewer.as ? `${viewer.as.asUsername}'s` : 'your';
      return refused(`This report cannot use ${whose} ${sourceName(declared)}: it ${problem}.`);
    }
    limits.push({ name, from, value: resolvedValueOf(declared, value) });
  }
  const tooLarge = listsProblem(limits.map(({ value }) => value));
  return tooLarge ? refused(tooLarge) : { limits, problem: null };
}

/** The same for a run, which is refused without them. */
export function ownValuesFor(viewer: Viewer, report: Report): ResolvedParameters {
  const { limits, problem } = ownValuesOf(viewer, report.definition.parameters, report);
  if (problem) throw new Denied(new Refusal(403, 'own_rows', problem), resourceOf(report));
  return limits;
}
