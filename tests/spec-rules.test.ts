import { expect, test } from 'vitest';
import { adminActivity, databaseStats, systemHealth } from '../contracts/administration.ts';
import { session } from '../contracts/auth.ts';
import { autoMailReport } from '../contracts/auto-mail.ts';
import { dashboardActivity } from '../contracts/dashboard.ts';
import { execution } from '../contracts/executions.ts';
import { accessLevel, grant, resourceType } from '../contracts/grants.ts';
import { instantReport } from '../contracts/reports.ts';
import { resultRow } from '../contracts/upload-rules.ts';
import { upload } from '../contracts/uploads.ts';
import { role, user } from '../contracts/users.ts';

// Programs rely on these names. routes.test.ts checks that the answers follow the contracts.

test.each([
  ['a user', user, 'id userId username email firstName lastName role isActive createdAt lastLogin'],
  ['a session', session, 'user token'],
  [
    'an auto-mail report',
    autoMailReport,
    'id name mailFrom mailTo mailSubject mailBody query isActive schedule scheduleTime lastRun createdBy createdAt',
  ],
  ['an instant report', instantReport, 'id name query isActive createdBy createdAt'],
  ['an execution', execution, 'id reportId status startTime endTime downloadUrl excelUrl error'],
  [
    'an upload',
    upload,
    'id name tableName sampleFileUrl columnMapping validationRules isActive createdBy createdAt updatedAt',
  ],
  ['a result row', resultRow, 'row status error data'],
  [
    'a grant',
    grant,
    'id userId userName userEmail resourceType resourceId resourceName accessLevel grantedAt grantedBy',
  ],
  [
    'the statistics',
    databaseStats,
    'totalUsers activeUsers totalReports totalExecutions totalUploads emailsSent databaseSize lastBackup',
  ],
  ['the health', systemHealth, 'database emailService storage performance'],
  ['an admin activity', adminActivity, 'id type user description timestamp status'],
  ['a dashboard activity', dashboardActivity, 'id type message time status'],
])('the contract of %s keeps its fields', (_name, contract, fields) => {
  expect(Object.keys(contract.shape)).toEqual(expect.arrayContaining(fields.split(' ')));
});

test.each([
  [['admin', 'user'], role],
  [['read', 'write', 'execute'], accessLevel],
  [['auto_mail', 'instant_report', 'master_upload'], resourceType],
  [['running', 'completed', 'failed', 'cancelled'], execution.shape.status],
  [['success', 'error'], resultRow.shape.status],
  [['login', 'report_run', 'upload', 'email_sent', 'user_created'], adminActivity.shape.type],
  [['success', 'warning', 'error'], adminActivity.shape.status],
  [['automail', 'instant', 'upload', 'system'], dashboardActivity.shape.type],
  [['success', 'error'], dashboardActivity.shape.status],
])('a field keeps the values %j', (values, contract) => {
  expect(contract.options).toEqual(expect.arrayContaining(values));
});
