import { describe, expect, it } from 'vitest';
import type { Outcome } from '../contracts/deliveries.ts';
import type { DeliveryEvent, DeliveryRequest } from '../contracts/delivery-events.ts';
import type { Recorded } from '../contracts/envelope.ts';
import { type DeliveryCommand, deliveryDecider } from './deliveries.ts';
import { type DeliveryState, dueAtOf } from './delivery-state.ts';
import { loggable } from './loggable.ts';

const START = '2025-03-02T09:00:00.000Z';
const after = (seconds: number) => new Date(Date.parse(START) + seconds * 1000).toISOString();
const [ANN, BOB] = ['ann@example.com', 'bob@example.com'];

function request(trigger: DeliveryRequest['trigger'] = 'schedule'): DeliveryCommand {
  const about = { deliveryId: 'd', reportId: 'r', reportName: 'Sales', reportVersion: 1 };
  const slot = { scheduledFor: START, startDate: '2025-03-01', endDate: '2025-03-01' };
  const mail = { parameters: [], recipients: [ANN, BOB], burst: false, skipsEmpty: false };
  return { type: 'Request', request: { ...about, ...slot, ...mail, trigger, resendOf: null } };
}

function claim(claimId = 'one', at = START, fromBackup = false): DeliveryCommand {
  return { type: 'Claim', claimId, at, fromBackup };
}

function outcomes(
  ann: Outcome['status'],
  bob: Outcome['status'],
  error: string | null = null,
): DeliveryCommand {
  return {
    type: 'RecordOutcomes',
    outcomes: [
      { address: ANN, status: ann, error: null },
      { address: BOB, status: bob, error },
    ],
  };
}

function conclude(more = {}): DeliveryCommand {
  return {
    type: 'Conclude',
    claimId: 'one',
    at: START,
    trouble: null,
    responsibleIds: ['owner'],
    ...more,
  };
}

function carryOut(state: DeliveryState | null, command: DeliveryCommand) {
  const envelope = {
    at: 'at' in command ? command.at : START,
    actor: { id: 'asker', username: 'asker' },
  };
  const events = deliveryDecider
    .decide(command, state)
    .map((event) => ({ ...event, ...envelope }) as Recorded<DeliveryEvent>);
  return events.reduce(deliveryDecider.evolve, state);
}

const given = (...commands: DeliveryCommand[]) => commands.reduce(carryOut, null)!;
const when = (state: DeliveryState, command: DeliveryCommand) =>
  deliveryDecider.decide(command, state);

describe('a delivery', () => {
  it('gives no event for a repeated command', () => {
    const result = { fileId: 'f', sha256: '', bytes: 1, rowCount: 1, warnings: [] };
    const commands: DeliveryCommand[] = [
      request('manual'),
      claim(),
      { type: 'StoreResult', claimId: 'one', rows: { result, unmatchedRows: null } },
      outcomes('sent', 'sent'),
      conclude(),
      { type: 'CloseNotice', userId: 'asker', sent: true },
    ];
    let state = null;
    for (const command of commands) {
      expect(deliveryDecider.decide(command, state)).toHaveLength(1);
      state = carryOut(state, command);
      expect(when(state!, command)).toEqual([]);
    }
    expect(dueAtOf(state!)).toBeNull();
    expect(when(state!, claim('two'))).toEqual([]);
  });

  it.each([
    ['sent', 'sent', 'sent'],
    ['sent', 'skipped', 'sent'],
    ['skipped', 'skipped', 'skipped'],
    ['sent', 'failed', 'partial'],
    ['skipped', 'failed', 'failed'],
    ['failed', 'retrying', 'retrying'],
  ] as const)('with one recipient %s and one %s is %s', (ann, bob, status) => {
    expect(given(request(), claim(), outcomes(ann, bob), conclude()).status).toBe(status);
  });

  it.each([
    ['schedule', 'sent', []],
    ['schedule', 'failed', ['owner']],
    ['manual', 'sent', ['asker']],
    ['manual', 'failed', ['asker', 'owner']],
    ['resend', 'sent', []],
    ['test', 'failed', []],
  ] as const)('triggered by %s and %s owes notices to %j', (trigger, status, notify) => {
    const delivery = given(request(trigger), claim(), outcomes(status, status), conclude());
    expect(delivery.notify).toEqual(notify);
    expect(dueAtOf(delivery)).toBe(notify.length > 0 ? START : null);
  });

  it.each([
    ['sent', 2, ['owner']],
    ['skipped', 2, ['owner']],
    ['sent', 0, []],
  ] as const)('%s on schedule with %i unmatched rows tells %j', (status, unmatchedRows, notify) => {
    const result = { fileId: 'f', sha256: '', bytes: 1, rowCount: 3, warnings: [] };
    const store = { type: 'StoreResult', claimId: 'one', rows: { result, unmatchedRows } } as const;
    const delivery = given(request(), claim(), store, outcomes(status, status), conclude());
    expect(delivery).toMatchObject({ status, notify });
  });

  it('takes from a mailer that lost its claim only what was sent', () => {
    const delivery = given(request(), claim('one'), claim('two'), outcomes('sent', 'retrying'));
    expect(when(delivery, conclude({ claimId: 'one' }))).toEqual([]);
    const { recipients } = carryOut(delivery, outcomes('retrying', 'sent'))!;
    expect(recipients.map(({ status }) => status)).toEqual(['sent', 'sent']);
  });

  it('backs off from ten seconds to half an hour, and gives up after a day', () => {
    let delivery = given(request(), claim(), outcomes('sent', 'retrying'), conclude());
    expect(delivery.retryAt).toBe(after(10));
    expect(when(delivery, claim('two', after(9)))).toEqual([]);
    const times = [];
    while (delivery.retryAt) {
      const at = delivery.retryAt;
      times.push((Date.parse(at) - Date.parse(START)) / 1000);
      delivery = [claim('one', at), conclude({ at })].reduce(carryOut, delivery)!;
    }
    expect(times.slice(0, 4)).toEqual([10, 20, 30, 45]);
    expect(Math.round(times.at(-1)! - times.at(-2)!)).toBe(1800);
    expect(Math.floor(times.at(-1)! / 3600)).toBe(24);
    expect(delivery).toMatchObject({
      status: 'partial',
      recipients: [{ status: 'sent' }, { status: 'failed' }],
      notify: ['owner'],
    });
  });

  it('retries after temporary trouble only', () => {
    const ending = (temporary: boolean) =>
      given(
        request(),
        claim(),
        conclude({ trouble: { error: 'No', detailFileId: 'f', temporary } }),
      );
    expect(ending(true)).toMatchObject({ status: 'retrying', error: 'No', detailFileId: 'f' });
    expect(ending(false)).toMatchObject({ status: 'failed', error: 'No', detailFileId: 'f' });
  });

  it('ends when it is made void, and still records a mail that was on its way', () => {
    const steps = [request(), claim(), { type: 'Void' } as const];
    expect(given(...steps)).toMatchObject({ isVoid: true, status: 'missed', claimId: null });
    expect(when(given(...steps), { type: 'Void' })).toEqual([]);
    expect(given(...steps, outcomes('sent', 'retrying'))?.recipients).toMatchObject([
      { status: 'sent' },
      { status: 'skipped' },
    ]);
  });

  it('is missed, not claimed, if it was requested before a restore', () => {
    const running = given(request(), claim());
    expect(when(running, claim('two', after(9), true))).toMatchObject([{ type: 'DeliveryMissed' }]);
    expect(when(running, claim('two', after(9), false))).toMatchObject([
      { type: 'DeliveryClaimed' },
    ]);
  });

  it('keeps IP addresses out of the log', () => {
    const { recipients } = given(
      request(),
      outcomes('sent', 'retrying', 'connect ECONNREFUSED 192.0.2.7:25'),
    );
    expect(recipients[1]?.error).toBe('connect ECONNREFUSED (IP address):25');
    for (const address of ['::1', '2001:db8::7', 'IPv6:2001:db8:0:0:0:0:0:7', '::ffff:192.0.2.7']) {
      expect(loggable(`550 [${address}] is blocked`)).toMatch(
        /^550 \[(\(IP address\))+\] is blocked$/,
      );
    }
    expect(loggable('451 4.7.1 Try again at 09:15:00')).toBe('451 4.7.1 Try again at 09:15:00');
  });
});
