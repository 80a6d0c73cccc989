import type { Condition, Query } from '../../adapters/read-store/port.ts';
import { accessTo, grantedIds, loadUpload, resourceOf } from '../../core/resources.ts';
import type { Upload } from '../../core/uploads.ts';
import { among, matching, NOT_DELETED } from '../../projections/engine/conditions.ts';
import type { Found } from '../../projections/engine/read-models.ts';
import { uploads } from '../../projections/uploads.ts';
import type { Asking } from '../http/route.ts';

/** A page of the configurations that the caller may see. */
export async function visibleUploads(
  { api, caller }: Pick<Asking, 'api' | 'caller'>,
  query: Query,
): Promise<Found<Upload>> {
  const where = [NOT_DELETED, ...(query.where ?? [])];
  const granted = grantedIds(caller, 'master_upload');
  if (!granted) return api.models.page(uploads, { ...query, where });

  const allowed: Condition = {
    op: 'any',
    of: [...matching({ restricted: false }), ...among('id', granted)],
  };
  const page = await api.models.page(uploads, { ...query, where: [...where, allowed] });
  // The read model may not know yet that one of them has been restricted.
  const current = await Promise.all(page.items.map(({ id }) => loadUpload(api, id)));
  const items = current.filter(
    (upload): upload is Upload =>
      upload !== null && !upload.deleted && accessTo(caller, resourceOf(upload)) !== null,
  );
  return { items, total: page.total - (page.items.length - items.length) };
}
