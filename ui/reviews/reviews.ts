import type { AssignedReviews } from '../../contracts/reviews.ts';
import { useApi } from '../api/hooks.ts';
import { apiPath } from '../api/resources.ts';

export const REVIEWS = 'reviews';

export function pageOf({ id }: { id: string }): string {
  return `/${REVIEWS}/${id}`;
}

/** The resource that lists a review's items. */
export function itemsOf({ id }: { id: string }): string {
  return `${REVIEWS}/${id}/items`;
}

export function useAssignedReviews(options: {
  enabled?: boolean;
  refetchInterval?: number;
}): AssignedReviews | undefined {
  return useApi<AssignedReviews>(`${apiPath(REVIEWS)}/assigned`, options).data;
}
