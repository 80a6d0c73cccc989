import type { ConsoleMessage, Page } from 'playwright-core';

/** Chromium logs every refusal by the API, though the page handles it. */
function isRefusal(message: ConsoleMessage): boolean {
  return /status of 4\d\d/.test(message.text()) && message.location().url.includes('/api/');
}

/** A list that collects what no page of ours may do. */
export async function watchForProblems(page: Page, origin: string): Promise<string[]> {
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(`Uncaught: ${error.stack ?? error.message}`));
  page.on('console', (message) => {
    if (message.type() !== 'error' || isRefusal(message)) return;
    problems.push(`Console: ${message.text()} (${message.location().url})`);
  });
  page.on('dialog', (dialog) => {
    problems.push(`Browser ${dialog.type()}: ${dialog.message()}`);
    void dialog.dismiss();
  });
  page.on('request', (request) => {
    const url = new URL(request.url());
    if (url.protocol.startsWith('http') && url.origin !== origin)
      problems.push(`Third party: ${url}`);
  });

  // A violation that a script catches, such as a probe for eval, never reaches the console.
  const devTools = await page.context().newCDPSession(page);
  devTools.on('Audits.issueAdded', ({ issue }) => {
    const violation = issue.details.contentSecurityPolicyIssueDetails;
    if (violation) problems.push(`Content security policy: ${JSON.stringify(violation)}`);
  });
  await devTools.send('Audits.enable');
  return problems;
}
