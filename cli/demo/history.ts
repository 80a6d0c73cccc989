import { DateTime } from 'luxon';
import { type Actor, SYSTEM } from '../../contracts/envelope.ts';
import type { CreateUser } from '../../core/access/users.ts';
import { storePassword } from '../../core/accounts/passwords.ts';
import type { Core } from '../../core/core.ts';
import { now } from '../../core/journal/cause.ts';
import {
  CUSTOMER_ANALYSIS,
  CUSTOMER_UPLOAD,
  MONTHLY_SALES,
  PAYROLL,
  PRODUCT_PERFORMANCE,
  PRODUCT_UPLOAD,
  WEEKLY_INVENTORY,
} from './definitions.ts';
import { type Moment, moment } from './moment.ts';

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
    },
    credentialId: await storePassword(state, `${username}123`),
    via: isAdmin ? 'setup' : 'admin',
  };
}

/**
 * A year in the life of a made-up company, for the audit screens to replay. It leaves three users,
 * three grants and two each of instant reports, auto-mail reports and upload configurations.
 */
export async function playHistory(core: Core): Promise<void> {
  const today = DateTime.now().setZone(core.config.timeZone).startOf('day');
  let step = 0;
  const morning = (daysAgo: number): DateTime => today.minus({ days: daysAgo }).set({ hour: 9 });
  const on = (daysAgo: number, actor: Actor): Moment =>
    moment(
      core,
      actor,
      morning(daysAgo)
        .plus({ minutes: 7 * ++step })
        .toJSDate()
        .toISOString(),
    );

  const admin = await on(380, SYSTEM).createUser(await person(core, 'admin'));
  const user = await on(380, admin).createUser(await person(core, 'user'));
  await on(380, admin).createUser(await person(core, 'auditor'));
  const productMaster = await on(379, admin).createUpload(PRODUCT_UPLOAD);
  await on(379, admin).createUpload(CUSTOMER_UPLOAD);
  const firstDraft = CUSTOMER_ANALYSIS.query.replace('LEFT JOIN', 'JOIN');
  const customers = await on(378, admin).createReport('instant_report', {
    ...CUSTOMER_ANALYSIS,
    query: firstDraft,
  });
  const products = await on(378, admin).createReport('instant_report', PRODUCT_PERFORMANCE);
  const payroll = await on(377, admin).createReport('instant_report', { ...PAYROLL, locked: true });
  await on(377, admin).grant(user, customers, 'execute', 'Prepares the monthly sales review');
  await on(376, admin).grant(user, payroll, 'execute', 'Reconciles payroll at month end');
  await on(376, admin).createReport('auto_mail', WEEKLY_INVENTORY);
  await on(355, user).runAndDownload(payroll);
  await on(325, user).runAndDownload(customers);

  const contractor = await on(300, admin).createUser(await person(core, 'contractor'));
  await on(300, admin).grant(
    contractor,
    payroll,
    'execute',
    'Covers the year-end close',
    morning(210).toJSDate().toISOString(),
  );
  for (const daysAgo of [295, 269, 235]) await on(daysAgo, contractor).runAndDownload(payroll);
  const withHeadcount = PAYROLL.query.replace(
    'department, gross_pay',
    'department, headcount, gross_pay',
  );
  await on(220, admin).editReport(
    payroll,
    { query: withHeadcount },
    'Finance asked for the headcount',
  );
  await on(205, admin).access({
    type: 'UpdateUser',
    userId: contractor.id,
    isActive: false,
    reason: 'The contract has ended',
  });

  await on(180, admin).grant(user, products, 'execute', 'Stands in during the summer');
  await on(170, user).runAndDownload(products);
  await on(150, user).editReport(
    customers,
    { query: CUSTOMER_ANALYSIS.query },
    'Show customers who ordered nothing, too',
  );
  await on(140, user).runAndDownload(payroll);
  await on(120, admin).grant(user, products, 'read', 'The stand-in is over');
  await on(90, admin).access({
    type: 'DeleteUser',
    userId: contractor.id,
    byUserId: admin.id,
    reason: 'Quarterly access review',
  });
  await on(60, user).runAndDownload(payroll);
  await on(30, admin).revoke(user, payroll, 'Payroll moves to an outside provider');
  await on(12, admin).deleteReport(payroll, 'The provider sends its own report');
  await on(8, user).upload(productMaster, 'new-products.csv', [
    'SKU,Product Name,Category,Unit Price,In Stock',
    'P-116,Peppermint Tea,Tea,7.60,120',
    'P-117,Cinnamon Syrup,Pantry,7.45,48',
  ]);
  await on(3, admin).runAndDownload(products);
  await on(1, user).runAndDownload(customers);

  // Made today, because a schedule with a past would mail its latest slot at once.
  const sales = await moment(core, admin, now()).createReport('auto_mail', MONTHLY_SALES);
  await moment(core, admin, now()).grant(user, sales, 'read', 'Receives it');
}
