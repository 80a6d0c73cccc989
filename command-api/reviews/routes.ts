import { may } from '../../contracts/access.ts';
import { forbidden } from '../../contracts/errors.ts';
import { listOf } from '../../contracts/fields.ts';
import { withReason } from '../../contracts/grants.ts';
import {
  assignedReviews,
  createReview,
  review,
  type ReviewChoice,
  reviewChoice,
  reviewMessages,
  reviewStatus,
  reviewSummary,
  updateReview,
} from '../../contracts/reviews.ts';
import { fullName } from '../../contracts/users.ts';
import { editReview, openReview, withdrawReview } from '../../core/reviews/commands.ts';
import type { AccessState } from '../../domain/access.ts';
import { folderPath } from '../../domain/organisation.ts';
import { matching, searching } from '../../projections/engine/conditions.ts';
import { namesOfTargets, reviews } from '../../projections/reviews/reviews.ts';
import { signedIn } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, oneOrMany, pageOf, sortsBy } from '../http/lists.ts';
import { type Guard, route, type Route } from '../http/route.ts';
import { assignedTo, isReviewer, stillTheirs } from './assigned.ts';
import { changers, openers, readers } from './guards.ts';
import { itemRoutes } from './item-routes.ts';
import {
  awaitUses,
  presentReview,
  presentSummary,
  REVIEWS_PATH as path,
  withItems,
} from './present.ts';
import { signingRoutes } from './signing-routes.ts';

const listers: Guard<void> = {
  who: 'Admins and auditors, and reviewers for their own reviews',
  async check(asking) {
    if (may(asking.caller.account, 'readAudit') || (await isReviewer(asking))) return;
    throw forbidden(reviewMessages.denied);
  },
};

/** An auditor can list neither the users nor all folders, and needs only their names here. */
function choiceRoute(
  name: 'reviewers' | 'folders',
  choicesIn: (access: AccessState) => ReviewChoice[],
): Route {
  return route(`GET ${path}/${name}`, {
    summary: `List the ${name} that an access review can have`,
    allow: openers,
    query: listQuery({ filter: {}, sorts: sortsBy('name') }),
    answer: listOf(name, reviewChoice),
    handle(request) {
      const all = choicesIn(request.caller.access);
      const found = pageOf(all, request.query, (choice) => [choice.name]);
      return listAnswer(request, name, found);
    },
  });
}

export const reviewRoutes: Route[] = [
  route(`GET ${path}`, {
    summary: 'List access reviews',
    allow: listers,
    query: listQuery({
      filter: { status: oneOrMany(reviewStatus), reviewerId: filterText },
      sorts: { openedAt: 'openedAt', name: 'nameKey', status: 'status' },
      newestFirst: true,
    }),
    answer: listOf('reviews', reviewSummary),
    async handle(request) {
      const { api, caller, query } = request;
      const { q, ...fields } = query.filter;
      const seesAll = may(caller.account, 'readAudit');
      const own = matching({ reviewerId: seesAll ? undefined : caller.account.id });
      const where = [...own, ...matching(fields), ...searching(q)];
      const { items, total } = await api.models.page(reviews, { ...query.page, where });
      const shown = seesAll ? items : await stillTheirs(request, items);
      return listAnswer(request, 'reviews', {
        items: shown.map((head) => presentSummary(head, caller)),
        total: total - (items.length - shown.length),
      });
    },
  }),

  route(`GET ${path}/assigned`, {
    summary: 'List the access reviews that wait for the caller',
    allow: signedIn,
    answer: assignedReviews,
    handle: assignedTo,
  }),

  choiceRoute('reviewers', ({ accounts }) =>
    [...accounts.values()]
      .filter(({ isActive }) => isActive)
      .map((account) => ({ id: account.id, name: `${fullName(account)} (${account.username})` })),
  ),

  choiceRoute('folders', (access) =>
    [...access.folders.keys()].map((id) => ({ id, name: folderPath(access, id) })),
  ),

  route(`POST ${path}`, {
    summary: 'Open an access review',
    allow: openers,
    query: withItems,
    body: createReview,
    status: 201,
    answer: review,
    async handle({ api, caller, query, body, cause }) {
      await api.models.current();
      const opened = await openReview(api, body, (items) => namesOfTargets(api, items), cause);
      return presentReview(api, opened, caller.account, query.items);
    },
  }),

  route(`GET ${path}/:id`, {
    summary: 'Read an access review',
    allow: readers,
    query: withItems,
    answer: review,
    async handle({ api, caller, subject, query }) {
      if (query.items) await awaitUses(api, subject);
      return presentReview(api, subject, caller.account, query.items);
    },
  }),

  route(`PUT ${path}/:id`, {
    summary: 'Rename or reassign an access review',
    allow: changers,
    body: updateReview,
    answer: reviewSummary,
    handle: async ({ api, caller, id, body, cause }) =>
      presentSummary(await editReview(api, caller, id, body, cause), caller),
  }),

  route(`DELETE ${path}/:id`, {
    summary: 'Withdraw an access review',
    allow: changers,
    query: withReason,
    body: withReason,
    answer: reviewSummary,
    async handle({ api, caller, id, query, body, cause }) {
      const withdrawn = await withdrawReview(api, id, body.reason ?? query.reason, cause);
      return presentSummary(withdrawn, caller);
    },
  }),

  ...itemRoutes,
  ...signingRoutes,
];
