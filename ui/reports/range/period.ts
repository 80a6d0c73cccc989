import type { Period } from '../../../contracts/schedule.ts';
import { formatDate } from '../../components/format.ts';

export function formatPeriod({ startDate, endDate }: Period): string {
  if (startDate === endDate) return formatDate(startDate);
  return `${formatDate(startDate)} – ${formatDate(endDate)}`;
}
