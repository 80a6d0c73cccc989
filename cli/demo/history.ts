import { DateTime } from 'luxon';
import { type Actor, SYSTEM } from '../../contracts/envelope.ts';
import { storePassword } from '../../core/auth/passwords.ts';
import { addCalendar } from '../../core/calendars/commands.ts';
import { isoNow } from '../../core/clock/clock.ts';
import type { Core } from '../../core/core.ts';
import { causedBy } from '../../core/journal/cause.ts';
import type { CreateUser } from '../../domain/users.ts';
import {
  CUSTOMER_ANALYSIS,
  CUSTOMER_ORDERS,
  CUSTOMER_UPLOAD,
  MONTHLY_SALES,
  PAYROLL,
  PRODUCT_PERFORMANCE,
  PRODUCT_UPLOAD,
  WEEKLY_INVENTORY,
} from './definitions.ts';
import { CUSTOMER_STATEMENTS, HEAD_OFFICE, LOW_STOCK_ALERT } from './deliveries.ts';
import { type Moment, moment } from './moment.ts';
import { MAILED_MONTH_END_PACK, monthEndPack } from './month-end-pack.ts';

const FIRST_NAMES = { admin: 'Alex', user: 'Uma', auditor: 'Avery', contractor: 'Casey' };

async function person(
  { state }: Core,
  username: keyof typeof FIRST_NAMES,
): Promise<Pick<CreateUser, 'profile' | 'credentialId' | 'via'>> {
  const isAdmin = username === 'admin';
  return {
    profile: {
      username,
      email: `${username}@example.com`,
      firstName: FIRST_NAMES[username],
      lastName: 'Example',
      role: isAdmin ? 'admin' : 'user',
      isAuditor: username === 'auditor',
      attributes: {},
    },
    credentialId: await storePassword(state, `${username}123`),
    via: isAdmin ? 'setup' : 'admin',
  };
}

const iso = (time: DateTime): string => time.toJSDate().toISOString();

/** The latest 31 March that is at least a month past, so that the story has room to go on. */
function lastYearEnd(today: DateTime): DateTime {
  return today.set({ year: today.month >= 5 ? today.year : today.year - 1, month: 3, day: 31 });
}

/**
 * Months in the life of a made-up company, for the audit screens to replay. Its year ends on
 * 31 March, when a contractor runs Payroll. It leaves three users, three grants, four instant
 * reports, five auto-mail reports, a calendar and two upload configurations.
 */
export async function playHistory(core: Core): Promise<void> {
  const today = DateTime.fromMillis(core.clock.now())
    .setZone(core.config.timeZone)
    .startOf('day')
    .set({ hour: 9 });
  const yearEnd = lastYearEnd(today);
  /** The day that lies this share of the way from the year's end to today. */
  const since = (share: number): DateTime =>
    yearEnd.plus({ days: Math.floor(share * today.diff(yearEnd, 'days').days) });

  let step = 0;
  const on = (day: DateTime, actor: Actor): Moment =>
    moment(core, actor, iso(day.plus({ minutes: 7 * ++step })));
  const before = (days: number, actor: Actor): Moment => on(yearEnd.minus({ days }), actor);
  const after = (share: number, actor: Actor): Moment => on(since(share), actor);

  const admin = await before(111, SYSTEM).createUser(await person(core, 'admin'));
  const user = await before(111, admin).createUser(await person(core, 'user'));
  await before(111, admin).createUser(await person(core, 'auditor'));
  const productMaster = await before(110, admin).createUpload(PRODUCT_UPLOAD);
  await before(110, admin).createUpload(CUSTOMER_UPLOAD);
  const firstDraft = CUSTOMER_ANALYSIS.query.replace('LEFT JOIN', 'JOIN');
  const customers = await before(109, admin).createReport('instant_report', {
    ...CUSTOMER_ANALYSIS,
    query: firstDraft,
  });
  const products = await before(109, admin).createReport('instant_report', PRODUCT_PERFORMANCE);
  const payroll = await before(108, admin).createReport('instant_report', {
    ...PAYROLL,
    locked: true,
  });
  await before(108, admin).grant(user, customers, 'execute', 'Prepares the monthly sales review');
  await before(107, admin).grant(user, payroll, 'execute', 'Reconciles payroll at month end');
  await before(107, admin).createReport('auto_mail', WEEKLY_INVENTORY);
  await before(86, user).runAndDownload(payroll);
  await before(56, user).runAndDownload(customers);

  const contractor = await before(31, admin).createUser(await person(core, 'contractor'));
  await before(31, admin).grant(
    contractor,
    payroll,
    'execute',
    'Covers the year-end close',
    iso(since(0.22)),
  );
  for (const day of [yearEnd.minus({ days: 26 }), yearEnd, since(0.13)])
    await on(day, contractor).runAndDownload(payroll);
  const withHeadcount = PAYROLL.query.replace(
    'department, gross_pay',
    'department, headcount, gross_pay',
  );
  await after(0.18, admin).editReport(
    payroll,
    { query: withHeadcount },
    'Finance asked for the headcount',
  );
  await after(0.24, admin).changeUser({
    type: 'UpdateUser',
    userId: contractor.id,
    isActive: false,
    reason: 'The contract has ended',
  });

  await after(0.33, admin).grant(user, products, 'execute', 'Stands in for a colleague on leave');
  await after(0.37, user).runAndDownload(products);
  await after(0.44, user).editReport(
    customers,
    { query: CUSTOMER_ANALYSIS.query },
    'Show customers who ordered nothing, too',
  );
  await after(0.48, user).runAndDownload(payroll);
  await after(0.55, admin).grant(user, products, 'read', 'The stand-in is over');
  await after(0.67, admin).changeUser({
    type: 'DeleteUser',
    userId: contractor.id,
    byUserId: admin.id,
    reason: 'Quarterly access review',
  });
  await after(0.78, user).runAndDownload(payroll);
  await after(0.89, admin).revoke(user, payroll, 'Payroll moves to an outside provider');
  await after(0.96, admin).deleteReport(payroll, 'The provider sends its own report');
  await after(0.97, user).upload(productMaster, 'new-products.csv', [
    'SKU,Product Name,Category,Unit Price,In Stock',
    'P-116,Peppermint Tea,Tea,7.60,120',
    'P-117,Cinnamon Syrup,Pantry,7.45,48',
  ]);
  await after(0.98, admin).nameCompany('Example Coffee Company');
  const orders = await after(0.98, admin).createReport('instant_report', CUSTOMER_ORDERS);
  await after(0.98, admin).createReport('instant_report', monthEndPack(orders.id));
  await after(0.99, admin).runAndDownload(products);
  await on(today.minus({ days: 1 }), user).runAndDownload(customers);

  // Made today, because a schedule with a past would mail its latest slot at once.
  const now = (): Moment => moment(core, admin, isoNow(core.clock));
  const sales = await now().createReport('auto_mail', MONTHLY_SALES);
  await now().grant(user, sales, 'read', 'Receives it');
  await now().createReport('auto_mail', MAILED_MONTH_END_PACK);
  const { id: calendarId } = await addCalendar(core, HEAD_OFFICE, causedBy(admin));
  await now().createReport('auto_mail', { ...CUSTOMER_STATEMENTS, calendarId });
  // At the quarter of the hour that has just gone, so that a new demo stays as it was made for a while.
  const { minute } = DateTime.fromMillis(core.clock.now(), { zone: core.config.timeZone });
  const scheduleTime = `09:${String(minute - (minute % 15)).padStart(2, '0')}`;
  await now().createReport('auto_mail', { ...LOW_STOCK_ALERT, calendarId, scheduleTime });
}
