import { randomUUID } from 'node:crypto';
import type { Connection, Message } from './port.ts';

/** What each type of destination implements. */
export interface Transport extends Connection {
  test(): Promise<string>;
  probe(): Promise<void>;
}

export const NEVER_STOPPED = new AbortController().signal;

export const TEST_TEXT = 'This is a test from Almanac. It holds no report data.';

/** It has no report, period or link. */
export function testMessage(): Message {
  return {
    id: randomUUID(),
    deliveryId: '',
    reportId: '',
    reportName: '',
    startDate: '',
    endDate: '',
    key: null,
    subject: TEST_TEXT,
    figures: [],
    sections: [],
    warnings: [],
    link: '',
    files: [],
  };
}
