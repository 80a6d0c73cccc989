import { randomUUID } from 'node:crypto';
import ExcelJS from 'exceljs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { grantGroup, newFolder, newGroup, refusal, summaries } from '../access/helpers.ts';
import { mailUntil, newNamesUpload, uploadNames } from '../harness/activity.ts';
import { newPath } from '../harness/archives.ts';
import { type Client, grant, newUser } from '../harness/client.ts';
import { newAutoMail } from '../harness/mail.ts';
import { pdfText } from '../harness/pdf.ts';
import { almanac } from '../harness/process.ts';
import { MARCH, newReport, runToEnd } from '../harness/reports.ts';
import { type Env, type Server, startServer, temporaryFolder } from '../harness/server.ts';
import { emptyServices } from '../harness/services.ts';
import { describeWith } from '../stack/skip.ts';
import { decideRest, fieldOf, itemsIn, labelOf, openReview, pathOf, REVIEWS } from './helpers.ts';

const describeServices = await describeWith('mongodb');
const describePdf = await describeWith('pdftotext');
const embedded = async () => ({ env: {}, stop: async () => {} });
const FORMULA = '=HYPERLINK("x") #strong[left]';

async function succeed(args: string[], env: Env): Promise<void> {
  const { code, output } = await almanac(args, env);
  if (code !== 0) throw new Error(output);
}

for (const [where, describeIt, stores] of [
  ['the embedded stores', describe, embedded],
  ['the services', describeServices, emptyServices],
] as const) {
  describeIt(`an access review on ${where}`, () => {
    const cleanups: (() => unknown)[] = [];
    let server: Server;
    let admin: Client, auditor: Client, rita: Client, bob: Client, cy: Client;
    let folder, cash, finance, review, path: string, ids: Record<string, string>;

    const decide = (by: Client, label: string, decision: string, more = {}) =>
      by.post(`${path}/decisions`, { itemId: ids[label], decision, ...more });

    beforeAll(async () => {
      const { env, stop } = await stores();
      server = await startServer({ env: { ...env, MAX_PDF_ROWS: '10' } });
      cleanups.push(server.stop, stop);
      admin = await server.admin();
      auditor = await newUser(admin, { username: 'audrey', lastName: 'audrey', isAuditor: true });
      rita = await newUser(admin, { username: 'rita', lastName: 'rita' });
      bob = await newUser(admin, { username: 'bob', lastName: 'bob' });
      cy = await newUser(admin, { username: 'cyd', lastName: 'cyd' });
      const top = await newFolder(admin, undefined, 'Top');
      folder = await newFolder(admin, top, 'Money');
      cash = await newReport(admin, 'SELECT 1 AS one', { name: 'Cash', folderId: folder.id });
      const loose = await newReport(admin, 'SELECT 2 AS two', { name: 'Loose' });
      finance = await newGroup(admin, [rita, bob], { name: 'Finance' });
      await grantGroup(admin, finance, 'folder', folder.id, 'execute', { runOnly: true });
      await grant(admin, cy, 'folder', top.id, 'read');
      await grant(admin, cy, 'instant_report', cash.id, 'read');
      await grant(admin, bob, 'instant_report', cash.id, 'read');
      await grant(admin, auditor, 'instant_report', cash.id, 'read');
      await grant(admin, bob, 'instant_report', loose.id, 'execute');
      await runToEnd(bob, cash.id);
      review = await openReview(auditor, rita, { folderId: folder.id });
      path = pathOf(review);
      ids = fieldOf(review.items, 'id');
    });
    afterAll(() => Promise.all(cleanups.map((cleanup) => cleanup())));

    it('lists the access to its folder, with the last use of each', async () => {
      const items = await itemsIn(rita, review);
      const [run] = (await bob.list('/reports/executions')).executions;
      expect(fieldOf(items, 'lastUsedAt')).toEqual({
        'Finance: Top / Money': run.startTime,
        'audrey: Cash': null,
        'bob: Cash': run.startTime,
        'bob: Finance': run.startTime,
        'cyd: Top': null,
        'cyd: Cash': null,
        'rita: Finance': null,
      });
      expect(items.filter((item) => item.reachesFurther).map(labelOf)).toEqual(['cyd: Top']);
      expect(items.filter((item) => !item.canDecide).map(labelOf)).toEqual([
        'Finance: Top / Money',
        'rita: Finance',
      ]);
      const query = { filter: { unused: true, type: 'grant' }, range: [1, 5] };
      const page = await rita.list(`${path}/items`, query);
      expect([page.total, ...page.items.map(labelOf)]).toEqual([3, 'cyd: Top', 'cyd: Cash']);
    });

    it('is shown to its reviewer, auditors and admins alone', async () => {
      const other = await openReview(admin, cy);
      expect((await rita.list(REVIEWS)).reviews.map(({ id }) => id)).toEqual([review.id]);
      expect((await auditor.list(REVIEWS)).total).toBe(2);
      expect((await bob.get(REVIEWS)).status).toBe(403);
      expect((await rita.get(`${REVIEWS}/reviewers`)).status).toBe(403);
      expect((await rita.post(REVIEWS, { name: 'Mine', reviewerId: rita.user.id })).status).toBe(
        403,
      );
      for (const tail of ['', '/items', '/download'])
        expect((await rita.get(pathOf(other) + tail)).status).toBe(404);
      expect((await decide(bob, 'cyd: Cash', 'keep')).status).toBe(404);

      const assigned = (client: Client) => client.ok('GET', `${REVIEWS}/assigned`);
      expect(await assigned(bob)).toEqual({
        waiting: [],
        overseen: [],
        unattended: [],
        isReviewer: false,
      });
      expect((await assigned(rita)).waiting).toMatchObject([{ id: review.id, itemCount: 7 }]);
      expect((await assigned(admin)).overseen[0]).toMatchObject({ id: review.id, ownItemCount: 2 });

      expect((await auditor.delete(pathOf(other))).status).toBe(403);
      await admin.ok('PUT', pathOf(other), { name: 'Renamed', reviewerId: auditor.user.id });
      expect((await cy.get(pathOf(other))).status).toBe(404);
      expect(await admin.ok('DELETE', `${pathOf(other)}?reason=Twice`)).toMatchObject({
        status: 'withdrawn',
        withdrawnReason: 'Twice',
      });
      expect((await auditor.post(`${pathOf(other)}/sign`)).body.code).toBe('review_withdrawn');
      expect(await summaries(auditor, { resourceId: other.id })).toEqual([
        'admin opened the access review "Q4 review", with 8 items for cyd to review',
        'admin changed the name and reviewer of the access review "Renamed"',
        'admin withdrew the access review "Renamed"',
      ]);
    });

    it('needs a new reviewer once its own is deactivated or deleted', async () => {
      const leaver = await newUser(admin);
      const left = await openReview(admin, leaver);
      const unattended = async (client = admin) =>
        (await client.ok('GET', `${REVIEWS}/assigned`)).unattended.map(({ id }) => id);
      expect([left.needsReviewer, await unattended()]).toEqual([false, []]);
      await admin.ok('PUT', `/admin/users/${leaver.user.id}`, { isActive: false });
      expect([await unattended(), await unattended(auditor)]).toEqual([[left.id], []]);
      await admin.ok('DELETE', `/admin/users/${leaver.user.id}`);
      expect((await auditor.ok('GET', pathOf(left))).needsReviewer).toBe(true);
      await admin.ok('PUT', pathOf(left), { reviewerId: auditor.user.id });
      expect(await unattended()).toEqual([]);
    });

    it('offers an auditor reviewers and folders, and names what is wrong with a request', async () => {
      const names = async (list: string, q: string) =>
        (await auditor.list(`${REVIEWS}/${list}`, { filter: { q } }))[list].map(({ name }) => name);
      expect(await names('folders', 'mon')).toEqual(['Top / Money']);
      expect(await names('reviewers', 'rita')).toEqual([expect.stringContaining('(rita)')]);
      const wrong = async (fields: object) =>
        refusal(await auditor.post(REVIEWS, { name: 'Q', reviewerId: rita.user.id, ...fields }));
      expect(await wrong({ name: ' ' })).toEqual([400, 'Review name is required']);
      expect(await wrong({ reviewerId: 'x' })).toEqual([
        400,
        'The reviewer must be an active user',
      ]);
      expect(await wrong({ folderId: 'x' })).toEqual([400, 'There is no such folder']);
      expect((await auditor.put(path, { folderId: null })).status).toBe(400);
      expect((await rita.get(`${path}/download`)).body.code).toBe('not_sealed');
    });

    it("is decided by its reviewer, and by an admin where the access is the reviewer's own", async () => {
      expect((await decide(rita, 'Finance: Top / Money', 'keep')).status).toBe(403);
      expect((await decide(auditor, 'rita: Finance', 'keep')).status).toBe(403);
      expect((await decide(admin, 'bob: Cash', 'keep')).status).toBe(403);
      await decideRest(rita, review, 'keep');
      for (const label of ['bob: Cash', 'bob: Finance', 'cyd: Cash', 'audrey: Cash'])
        expect((await decide(rita, label, 'revoke', { reason: FORMULA })).status).toBe(200);
      expect(refusal(await rita.post(`${path}/sign`))).toEqual([
        409,
        'Every item needs a decision before the review is signed. Still to decide: 2 items.',
      ]);
      await decideRest(admin, review, 'keep');
      expect((await admin.post(`${path}/sign`)).status).toBe(403);
      expect((await bob.get(`/reports/instant/${cash.id}`)).status).toBe(200);
    });

    it('asks again about access that changed after it was decided', async () => {
      const shown = await rita.ok('GET', path);
      const before = (field: string) => fieldOf(shown.items, field);
      await grant(admin, cy, 'instant_report', cash.id, 'execute');
      for (const label of ['audrey: Cash', 'cyd: Top'])
        await admin.ok('DELETE', `/admin/access/${before('grantId')[label]}`);
      await admin.ok('POST', `/admin/groups/${finance.id}/members`, { add: [auditor.user.id] });

      expect((await rita.post(`${path}/sign`)).body.code).toBe('changed_since_check');
      const stale = await decide(rita, 'cyd: Cash', 'revoke', {
        confirm: before('confirm')['cyd: Cash'],
      });
      expect(stale.body.code).toBe('changed_since_check');
      const now = await rita.ok('GET', path);
      expect(now.notCovered).toEqual({ grants: 0, memberships: 1 });
      expect(now.items.filter(({ decision }) => decision === null)).toMatchObject([
        { accessLevel: 'read', outdatedDecision: 'revoke', change: { accessLevel: 'execute' } },
      ]);
      await decideRest(rita, review, 'keep');
      const signing = await rita.post(`${path}/sign`, { confirm: shown.progress.confirm });
      expect(signing.body.message).toMatch(/what it would revoke has changed/);
      expect((await rita.ok('GET', path)).status).toBe('open');
    });

    it('revokes and seals when it is signed, once', async () => {
      const { confirm } = (await rita.ok('GET', `${path}?items=false`)).progress;
      const key = { 'Idempotency-Key': randomUUID() };
      review = (await rita.post(`${path}/sign`, { confirm }, key)).body;
      expect(fieldOf(review.items, 'outcome')).toEqual({
        'Finance: Top / Money': 'kept',
        'audrey: Cash': 'ended',
        'bob: Cash': 'revoked',
        'bob: Finance': 'revoked',
        'cyd: Top': 'ended',
        'cyd: Cash': 'kept',
        'rita: Finance': 'kept',
      });
      expect((await bob.get(`/reports/instant/${cash.id}`)).status).toBe(404);
      expect((await cy.get(`/reports/instant/${cash.id}`)).body.can.execute).toBe(true);
      const filter = { actorId: rita.user.id, type: ['AccessRevoked', 'GroupLeft'] };
      const { events } = await auditor.list('/audit/events', { filter });
      expect(events.map(({ reason }) => reason)).toEqual(
        Array(2).fill(`Access review "Q4 review": ${FORMULA}`),
      );
      const verified = await auditor.ok('POST', '/audit/verify', { digest: review.seal.digest });
      expect(verified).toMatchObject({ intact: true, seal: review.seal });

      expect((await rita.post(`${path}/sign`, { confirm }, key)).body).toEqual(review);
      await runToEnd(rita, cash.id);
      await grant(admin, bob, 'instant_report', cash.id, 'read');
      for (const refused of [
        await rita.post(`${path}/sign`),
        await decide(rita, 'bob: Cash', 'keep'),
        await admin.put(path, { name: 'Other' }),
        await admin.delete(path),
      ])
        expect(refused.body.code).toBe('review_signed');
      expect(await rita.ok('GET', path)).toEqual(review);
    });

    it('is given as a workbook, in which a reason stays text', async () => {
      const { bytes } = await auditor.get(review.excelUrl);
      const { worksheets } = await new ExcelJS.Workbook().xlsx.load(bytes as any);
      const [facts, [titles, ...rows]] = worksheets.map((sheet) =>
        sheet
          .getSheetValues()
          .slice(1)
          .map((row: any) => [...row].slice(1)),
      );
      expect(Object.fromEntries(facts)).toMatchObject({
        'Access review': 'Q4 review',
        Scope: 'The folder Top / Money',
        Opened: expect.stringMatching(/UTC by audrey$/),
        Signed: expect.stringMatching(/UTC by rita$/),
        'Not covered': '0 grants and 1 membership, added since the opening',
        Digest: review.seal.digest,
        'Other access': expect.stringContaining(
          'keeps the same access if they have it another way',
        ),
      });
      const column = (title: string) => rows.map((row) => row[titles.indexOf(title)]);
      const gone = 'Had already ended';
      expect(column('Outcome')).toEqual(['Kept', gone, 'Revoked', 'Revoked', gone, 'Kept', 'Kept']);
      expect(column('Reason')[2]).toBe(FORMULA);
      expect(column('Last used')[6]).toBe('No use recorded');
      expect([0, 2, 3, 5].map((row) => column('Terms')[row])).toEqual([
        'Can run',
        'Member',
        'Can view',
        'Can run and edit',
      ]);
      expect(column('Allows')[5]).toContain('rewrite its SQL');
      expect(column('Notes')[5]).toMatch(
        /^Given anew during the review. Before: Can view, by admin/,
      );
      expect(await summaries(auditor, { type: 'ReviewDownloaded' })).toEqual([
        'audrey downloaded the access review "Q4 review" as a workbook',
      ]);
    });

    if (stores === embedded) {
      describePdf('as a PDF', () => {
        it('holds the whole digest and each outcome', async () => {
          const text = await pdfText((await rita.get(review.pdfUrl)).bytes);
          expect(text).toMatch(new RegExp(`Digest +${review.seal.digest}\n`));
          expect(text).toMatch(/Signed +[\d :-]+ UTC by rita/);
          expect(text).toMatch(/\(bob\).*Group: Finance.*Member.*Revoke.*=HYPERLINK.*Revoked/);
          expect(text).toContain('#strong[left]');
          expect(text).toMatch(/\(cyd\).*Cash +Can run and edit\. Run it/);
          expect(text.replace(/\s+/g, ' ')).toContain('if they have it another way');
        });
      });

      it('counts each kind of use, and only for the access that covers it', async () => {
        const dee = await newUser(admin, { username: 'dee', lastName: 'dee' });
        const mail = await newAutoMail(admin, { name: 'Mail' });
        const upload = await newNamesUpload(admin, 'names');
        await grant(admin, dee, 'auto_mail', mail.id, 'execute');
        await grant(admin, dee, 'master_upload', upload.id, 'execute');
        await grant(admin, dee, 'data_source', 'default', 'read');
        const named = async (name: string, level: string) => {
          const report = await newReport(admin, 'SELECT 1 AS one', { name });
          await grant(admin, dee, 'instant_report', report.id, level);
          return report;
        };
        const [read, edited] = [await named('Read', 'read'), await named('Edited', 'write')];
        const previewed = await named('Previewed', 'write');
        const run = await runToEnd(admin, read.id);
        const all = await openReview(admin, rita);
        const used = async () => {
          const query = { filter: { q: 'dee', unused: false }, sort: ['lastUsedAt', 'ASC'] };
          const { items } = await rita.list(`${pathOf(all)}/items`, query);
          return items.map((item) =>
            item.resourceId === 'default' ? 'Source' : item.resourceName,
          );
        };

        await dee.ok('GET', `/reports/instant/${read.id}`);
        expect(await used()).toEqual([]);
        await mailUntil(dee, mail.id, 'sent');
        await uploadNames(dee, upload.id, ['Ada']);
        await dee.ok('GET', run.downloadUrl);
        expect((await used()).slice(0, 2)).toEqual(['Mail', 'names']);
        expect((await used()).slice(2).sort()).toEqual(['Read', 'Source']);
        await dee.ok('PUT', `/reports/instant/${edited.id}`, { query: 'SELECT 3 AS three' });
        await dee.ok('POST', '/reports/preview', {
          reportId: previewed.id,
          query: 'SELECT 1',
          ...MARCH,
        });
        expect((await used()).slice(3).sort()).toEqual(['Edited', 'Previewed', 'Source']);

        await decideRest(rita, all, 'keep');
        await decideRest(admin, all, 'keep');
        const { pdfUrl, itemCount } = await rita.ok('POST', `${pathOf(all)}/sign`);
        expect(refusal(await rita.get(pdfUrl))).toEqual([
          413,
          `This review has ${itemCount} items, and a PDF holds at most 10 (MAX_PDF_ROWS). Download the workbook instead.`,
        ]);
      });
    } else {
      it('is the same after a cleanup, a backup and a restore onto the embedded stores', async () => {
        const open = await openReview(auditor, rita);
        await decideRest(rita, open, 'revoke', 'Unused');
        const portrait = async (of: Server) => {
          const asAdmin = await of.admin();
          const paths = [REVIEWS, path, pathOf(open)];
          return Promise.all(paths.map((each) => asAdmin.ok('GET', each)));
        };
        const before = await portrait(server);
        const file = newPath();
        await admin.ok('POST', '/admin/cleanup-logs');
        await succeed(['backup', file], server.env);
        const env = { DATA_DIR: temporaryFolder(), SECRET_KEY: server.env.SECRET_KEY };
        await succeed(['restore', file], env);
        const restored = await startServer({ env });
        cleanups.push(restored.stop);
        await expect.poll(() => portrait(restored)).toEqual(before);
        const { digest } = review.seal;
        expect(
          (await (await restored.admin()).ok('POST', '/audit/verify', { digest })).intact,
        ).toBe(true);
      });
    }
  });
}
