// The rules for where an auto-mail report goes that depend on settings, groups or destinations.
import {
  type AutoMailDefinition,
  autoMailMessages,
  recipientsOf,
} from '../../contracts/auto-mail.ts';
import { deliveryMessages } from '../../contracts/deliveries.ts';
import { isChat, isFileStorage } from '../../contracts/destinations.ts';
import { invalid } from '../../contracts/errors.ts';
import { isSplit } from '../../contracts/reports.ts';
import { splitMessages } from '../../contracts/splits.ts';
import type { Core } from '../core.ts';
import { checkRecipients } from '../deliveries/addresses.ts';
import { withMembers } from '../deliveries/members.ts';
import { loadDestination } from '../destinations/stored.ts';

/** A group that was deleted may stay on the report, but cannot be added. */
async function checkGroups(
  core: Core,
  definition: AutoMailDefinition,
  known: string[],
): Promise<void> {
  const { groups } = await core.access.current();
  if (definition.mailGroupIds.some((id) => !groups.has(id) && !known.includes(id)))
    throw invalid({ mailGroupIds: autoMailMessages.unknownGroup });
  const most = core.config.limits.maxMailRecipients;
  if (recipientsOf((await withMembers(core, { definition })).definition).length > most)
    throw invalid({ mailGroupIds: deliveryMessages.tooManyMembers(most) });
}

async function checkDestinations(core: Core, definition: AutoMailDefinition): Promise<void> {
  for (const { destinationId, formats } of definition.destinations) {
    const found = await loadDestination(core, destinationId);
    if (!found) throw invalid({ destinations: autoMailMessages.unknownDestination });
    const { name, type } = found.definition;
    if (isChat(type) && isSplit(definition))
      throw invalid({ destinations: splitMessages.withChat(name) });
    if (isFileStorage(type) && formats.length === 0)
      throw invalid({ destinations: autoMailMessages.noFormat(name) });
  }
}

/** Only what `changed` names is checked. `stored` is the report before an edit. */
export async function checkAudience(
  core: Core,
  definition: AutoMailDefinition,
  changed: string[],
  stored?: Partial<AutoMailDefinition>,
): Promise<void> {
  const { mailTo, mailCc, mailBcc, mailGroupIds } = definition;
  if (changed.some((field) => /^mail(To|Cc|Bcc)$/.test(field)))
    checkRecipients(core.config, { mailTo, mailCc, mailBcc });
  if (changed.includes('mailGroupIds') && mailGroupIds.length > 0)
    await checkGroups(core, definition, stored?.mailGroupIds ?? []);
  if (changed.includes('destinations') || changed.includes('burstColumn'))
    await checkDestinations(core, definition);
}
