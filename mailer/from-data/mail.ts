// One mail to recipients from the data.
import type { LimitFunction } from 'p-limit';
import type { RecipientOutcome } from '../../adapters/mail/port.ts';
import { deliveryMessages } from '../../contracts/deliveries.ts';
import { isAllowed, messageId } from '../../core/deliveries/addresses.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { storeJson } from '../../core/runs/results.ts';
import { persistently } from '../../core/runtime/tasks.ts';
import { countsOf, type ListedShare, type OpenList } from '../../core/splits/list.ts';
import type { MailErrors } from '../../core/splits/recipients.ts';
import { readersOf } from '../../core/splits/shares.ts';
import {
  isSettled,
  newsAmong,
  type PlaceOutcome,
  splitMailsDecider,
} from '../../domain/split-mails.ts';
import { dropBarred, stillHolds } from '../barred.ts';
import { composeReport, type Composed } from '../compose/report-mail.ts';
import { type Job, type Mailer, newFileId } from '../job.ts';
import type { OpenShare, Shares } from '../shares.ts';

export interface Sending {
  mailer: Mailer;
  job: Job;
  shares: Shares;
  recipients: OpenList;
  /** One mail is in the server's hands at a time, so a crash can repeat only one. */
  inTurn: LimitFunction;
}

/** `put_off`: it reached nobody, and is to be tried again. */
type Result = 'settled' | 'put_off' | 'left';
type Outcome = PlaceOutcome & { error?: string };

const MAX_ERROR_LENGTH = 1000;

async function record(
  { mailer, job, recipients }: Sending,
  mail: number,
  all: Outcome[],
  flaws: string[] = [],
): Promise<void> {
  const { list, mails } = recipients;
  const news = newsAmong(mails.known.state, mail, all);
  if (news.length === 0) return;
  const errors: MailErrors = Object.fromEntries(
    news.flatMap(({ place, error }) => (error ? [[place, error.slice(0, MAX_ERROR_LENGTH)]] : [])),
  );
  const isFlawed =
    flaws.length > 0 && news.some(({ status }) => status === 'sent' || status === 'outbox');
  if (isFlawed) errors.flaw = flaws.join(' ').slice(0, MAX_ERROR_LENGTH);
  const fileId = newFileId('errors');
  // A mail that went out must be on record, even if the words about another address are lost.
  const isKept =
    Object.keys(errors).length > 0 &&
    (await storeJson(mailer, fileId, errors).then(
      () => true,
      () => false,
    ));
  const command = {
    deliveryId: job.delivery().id,
    mail,
    outcomes: news.map(({ place, status }) => ({ place, status })),
    errorsFileId: isKept ? fileId : null,
    ...(isFlawed && { isFlawed }),
    counts: job.delivery().counts ?? countsOf(list),
  };
  await persistently(mailer.tasks, () => mails.execute(splitMailsDecider, command, causedBy()));
}

function pendingPlaces({ recipients: { list, mails } }: Sending, mail: number): number[] {
  return (list.shares[mail] as ListedShare).meant.filter(
    (place) => !isSettled(mails.known.state, mail, place),
  );
}

/** Whoever has a copy would believe that the mail itself went out. */
function barredOf({ config }: Mailer, share: ListedShare, places: number[]): Outcome[] {
  const readers = readersOf(share);
  const goesOut = share.to.some((address) => isAllowed(config, address));
  return places.flatMap((place): Outcome[] => {
    if (!isAllowed(config, readers[place] as string))
      return [{ place, status: 'failed', error: deliveryMessages.domainNotAllowed }];
    return goesOut ? [] : [{ place, status: 'failed', error: deliveryMessages.copyWithoutMail }];
  });
}

function outcomeOf({ mail }: Mailer, place: number, { status, error }: RecipientOutcome): Outcome {
  if (status === 'accepted') return { place, status: mail.kind === 'outbox' ? 'outbox' : 'sent' };
  return { place, status: status === 'deferred' ? 'retrying' : 'failed', error };
}

async function handOver(
  sending: Sending,
  mail: number,
  { content, flaws }: Composed,
): Promise<Result> {
  const { mailer, job, recipients, shares } = sending;
  if (!(await mailer.pace())) return 'left';
  const [holds] = await Promise.all([
    stillHolds(job),
    dropBarred(mailer, job),
    recipients.mails.refresh(),
  ]);
  if (!holds) return 'left';
  const places = pendingPlaces(sending, mail);
  if (places.length === 0) return 'settled';

  const share = recipients.list.shares[mail] as ListedShare;
  const allowed = (addresses: string[]): string[] =>
    addresses.filter((address) => isAllowed(mailer.config, address));
  const { mailFrom } = shares.definition;
  const answers = await mailer.mail.send(
    {
      ...content,
      to: allowed(share.to),
      cc: allowed(share.cc),
      messageId: messageId(mailFrom, job.delivery().id, 'mail', String(mail)),
      from: mailFrom,
      envelopeTo: places.map((place) => readersOf(share)[place] as string),
    },
    mailer.tasks.stopping,
  );
  if (answers.length === 0) return 'left';
  await record(
    sending,
    mail,
    answers.map((answer, at) => outcomeOf(mailer, places[at] as number, answer)),
    flaws,
  );
  return answers.every(({ status }) => status === 'deferred') ? 'put_off' : 'settled';
}

export async function sendMail(sending: Sending, mail: number): Promise<Result> {
  const { mailer, job, shares, recipients, inTurn } = sending;
  const listed = recipients.list.shares[mail] as ListedShare;
  await record(sending, mail, barredOf(mailer, listed, pendingPlaces(sending, mail)));
  if (pendingPlaces(sending, mail).length === 0) return 'settled';
  const composed = await composeReport(
    mailer,
    job,
    shares.definition,
    shares.all[mail] as OpenShare,
    readersOf(listed),
  );
  return inTurn(() => handOver(sending, mail, composed));
}
