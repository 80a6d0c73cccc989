import { Alert, AlertTitle, Box, Button, Stack } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import type { DestinationTest } from '../../contracts/destinations.ts';
import { Facts } from '../components/Facts.tsx';
import { MONOSPACE } from '../theme/palette.ts';
import type { Test } from './useTest.ts';

export function Code({ children }: { children: ReactNode }): ReactElement {
  return (
    <Box component="span" sx={{ fontFamily: MONOSPACE, fontSize: 12.5, overflowWrap: 'anywhere' }}>
      {children}
    </Box>
  );
}

const FIRST = {
  severity: 'info',
  title: "Is this the server's host key?",
  advice:
    'Compare it with the fingerprint that the people who run the server give you. Once you confirm it, Almanac signs in only to a server with this key.',
  button: 'Confirm and Test',
} as const;

const CHANGED = {
  severity: 'error',
  title: "The server's host key has changed",
  advice:
    'Almanac did not sign in. The server may have been replaced, or another may be posing as it. Accept the new key only if the people who run the server confirm it.',
  button: 'Accept the New Key',
} as const;

const KEYS = { gridTemplateColumns: { xs: '1fr', sm: 'auto 1fr' }, '& dt': { color: 'inherit' } };

function HostKeyQuestion(props: { result: DestinationTest; onConfirm: () => void }): ReactElement {
  const { hostKey, pinnedHostKey } = props.result;
  const { severity, title, advice, button } = pinnedHostKey ? CHANGED : FIRST;
  const keys = pinnedHostKey
    ? { Confirmed: pinnedHostKey, Now: hostKey }
    : { Fingerprint: hostKey };
  return (
    <Alert severity={severity}>
      <AlertTitle>{title}</AlertTitle>
      <Stack sx={{ gap: 1.5, alignItems: 'start' }}>
        <Facts
          facts={Object.entries(keys).map(([name, key]) => [name, <Code>{key}</Code>])}
          sx={KEYS}
        />
        <div>{advice}</div>
        <Button
          size="small"
          variant={pinnedHostKey ? 'outlined' : 'contained'}
          onClick={props.onConfirm}
        >
          {button}
        </Button>
      </Stack>
    </Alert>
  );
}

/** What a test found, or the host key that it wants confirmed first. */
export function TestOutcome({ test }: { test: Test }): ReactNode {
  if (test.isError) return <Alert severity="error">{test.error.message}</Alert>;
  if (!test.isSuccess) return null;
  const { data: result, variables } = test;
  if (result.ok) return <Alert severity="success">{result.message}</Alert>;
  if (result.hostKey) {
    const confirm = (): void => test.mutate({ id: variables.id, confirming: result });
    return <HostKeyQuestion result={result} onConfirm={confirm} />;
  }
  return (
    <Alert severity="error" sx={{ overflowWrap: 'anywhere' }}>
      The test failed: {result.error}
      {result.detail && (
        <div>
          <Code>{result.detail}</Code>
        </div>
      )}
    </Alert>
  );
}
