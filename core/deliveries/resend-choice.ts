// Whom a resend goes to, and with which rows.
import type { DeliveryRequest } from '../../contracts/delivery-events.ts';
import { conflict, invalid } from '../../contracts/errors.ts';
import { MAX_CHOSEN_RECIPIENTS } from '../../contracts/limits.ts';
import { resendMessages, type ResendPlan, type ResendRequest } from '../../contracts/resend.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import type { Core } from '../core.ts';
import { addressKey } from '../splits/keys.ts';
import { listedRecipients } from '../splits/recipients.ts';
import { latestListed } from './reach.ts';
import type { ResendSubject } from './resend-rows.ts';

export interface Choice extends Pick<DeliveryRequest, 'recipients' | 'fromData'> {
  destinations: { destinationId: string; onlyLacking?: boolean }[];
  /** The delivery whose stored rows it sends. `null` runs the query. */
  rowsOf: DeliveryState | null;
}

type Destinations = ResendPlan['destinations'];

function isChosen({ recipients, recipientIds, destinationIds }: ResendRequest): boolean {
  return [recipients, recipientIds, destinationIds].some((list) => list !== undefined);
}

function destinationsFor({ destinations }: ResendPlan, body: ResendRequest): Destinations {
  if (!isChosen(body)) return destinations.filter(({ isDefault }) => isDefault);
  const wanted = new Set(body.destinationIds);
  const found = destinations.filter(({ destinationId }) => wanted.has(destinationId));
  if (found.length < wanted.size)
    throw invalid({ destinationIds: resendMessages.otherDestinations });
  return found;
}

function idsOf(destinations: Destinations): Choice['destinations'] {
  return destinations.map(({ destinationId }) => ({ destinationId }));
}

function recipientsFor({ recipients }: ResendPlan, body: ResendRequest): ResendPlan['recipients'] {
  if (!isChosen(body)) return recipients.filter(({ isDefault }) => isDefault);
  const asked = body.recipients ?? [];
  const known = new Map(recipients.map((each) => [each.address.toLowerCase(), each]));
  const strangers = asked.filter((address) => !known.has(address.toLowerCase()));
  if (strangers.length > 0) throw invalid({ recipients: resendMessages.strangers(strangers) });
  return [...new Set(asked.flatMap((address) => known.get(address.toLowerCase()) ?? []))];
}

export function chooseListed(
  { delivery }: ResendSubject,
  plan: ResendPlan,
  body: ResendRequest,
): Choice {
  if (body.recipientIds) throw invalid({ recipientIds: resendMessages.notFromData });
  const [recipients, destinations] = [recipientsFor(plan, body), destinationsFor(plan, body)];
  const all = [...recipients, ...destinations];
  if (all.length === 0) throw conflict('no_recipients', resendMessages.noRecipients);
  const mustQuery = body.queryAgain || all.some(({ queryCause }) => queryCause !== null);
  return {
    recipients: recipients.map(({ address }) => address),
    destinations: idsOf(destinations),
    rowsOf: mustQuery ? null : delivery,
  };
}

/** An address stands for every mail of this delivery that it was meant for. */
async function chosenIds(
  core: Core,
  delivery: DeliveryState,
  body: ResendRequest,
): Promise<string[]> {
  const listed = await listedRecipients(core, delivery, []);
  const wanted = new Set([
    ...(body.recipientIds ?? []),
    ...(body.recipients ?? []).map(addressKey),
  ]);
  const found = listed.filter(
    ({ id, address }) => wanted.has(id) || wanted.has(addressKey(address)),
  );
  const known = new Set(found.flatMap(({ id, address }) => [id, addressKey(address)]));
  const strangers = [...wanted].filter((each) => !known.has(each));
  const field = body.recipientIds ? 'recipientIds' : 'recipients';
  if (strangers.length > 0) throw invalid({ [field]: resendMessages.notRecipients(strangers) });
  if (found.length > MAX_CHOSEN_RECIPIENTS)
    throw invalid({ [field]: resendMessages.tooManyChosen });
  return found.map(({ id }) => id);
}

/** Without a choice, it goes to those who lack the mail, and never to everyone again. */
export async function chooseFromData(
  core: Core,
  { delivery, series }: ResendSubject,
  plan: ResendPlan,
  body: ResendRequest,
): Promise<Choice> {
  const { owed = null, queryCause = null, canChoose = false } = plan.fromData ?? {};
  const earlierIds = series.filter(({ split }) => split).map(({ id }) => id);
  const destinations = destinationsFor(plan, body);
  const rowsOf = latestListed(series) ?? null;

  if (body.recipients || body.recipientIds) {
    if (!canChoose || body.queryAgain) throw conflict('no_result', resendMessages.chosenNeedRows);
    const fromData = { earlierIds, recipientIds: await chosenIds(core, delivery, body) };
    return { recipients: [], fromData, destinations: idsOf(destinations), rowsOf: delivery };
  }
  if (isChosen(body)) {
    if (destinations.length === 0) throw conflict('no_recipients', resendMessages.nobodyOwed);
    const mustQuery = body.queryAgain || destinations.some((each) => each.queryCause !== null);
    const fromData = { earlierIds, recipientIds: [] };
    return {
      recipients: [],
      fromData,
      destinations: idsOf(destinations),
      rowsOf: mustQuery ? null : rowsOf,
    };
  }
  const mustQuery = body.queryAgain || queryCause !== null;
  if (!mustQuery && !owed && destinations.length === 0)
    throw conflict('no_recipients', resendMessages.nobodyOwed);
  // A new query may have new keys, which every destination of the first delivery lacks.
  const lacking = mustQuery
    ? plan.destinations.filter(({ state }) => state !== 'new')
    : destinations;
  return {
    recipients: [],
    fromData: { earlierIds, ...(mustQuery && body.counted && { confirm: body.counted }) },
    destinations: idsOf(lacking).map((each) => ({ ...each, onlyLacking: true })),
    rowsOf: mustQuery ? null : rowsOf,
  };
}
