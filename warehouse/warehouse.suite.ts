import { describe } from 'vitest';
import type { Dialect } from '../contracts/tables.ts';
import { fingerprintSuite } from './fingerprint.suite.ts';
import type { Subject } from './harness.suite.ts';
import { listsSuite } from './lists.suite.ts';
import { loadSuite } from './load.suite.ts';
import { pastedSqlSuite } from './pasted-sql.suite.ts';
import { querySuite } from './query.suite.ts';
import { snapshotSuite } from './snapshot.suite.ts';
import { timeZoneSuite } from './time-zone.suite.ts';

/** What every dialect must do alike. */
export function warehouseSuite(dialect: Dialect, subject: () => Subject) {
  describe('queries', () => querySuite(dialect, subject));
  describe('queries on one snapshot', () => snapshotSuite(dialect, subject));
  describe('lists of values', () => listsSuite(dialect, subject));
  describe('fingerprints', () => fingerprintSuite(dialect, subject));
  describe('pasted SQL', () => pastedSqlSuite(subject));
  describe('time zones', () => timeZoneSuite(dialect, subject));
  describe('loads', () => loadSuite(dialect, subject));
}
