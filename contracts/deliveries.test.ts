import { expect, it } from 'vitest';
import { markSkipsForNoRows } from './delivery-events.ts';

it('tells a released skip for want of rows from any other', () => {
  const idle = { address: 'a@x.org', status: 'skipped', error: 'There were no rows to send' };
  const gone = { address: 'b@x.org', status: 'skipped', error: 'The report was deleted' };
  expect(markSkipsForNoRows({ deliveryId: 'd', recipients: [idle, gone] })).toEqual({
    deliveryId: 'd',
    recipients: [{ ...idle, noRows: true }, gone],
  });
});
