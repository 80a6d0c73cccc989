import VerifiedUserOutlined from '@mui/icons-material/VerifiedUserOutlined';
import Alert from '@mui/material/Alert';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import TextField from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, type SyntheticEvent, useState } from 'react';
import type { Verification } from '../../../contracts/audit.ts';
import { request } from '../../api/request.ts';
import { Panel } from '../../components/Panel.tsx';
import { VerificationResult } from './VerificationResult.tsx';

export function VerifyPanel(): ReactElement {
  const [digest, setDigest] = useState('');
  const { mutate, reset, data, error, variables, isPending } = useMutation({
    mutationFn: (kept: string) =>
      request<Verification>('POST', '/audit/verify', { digest: kept || undefined }),
  });

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (!isPending) mutate(digest.replace(/\s/g, ''));
  }

  return (
    <Panel padded title="Verify the log">
      <Stack component="form" onSubmit={submit} sx={{ gap: 2 }}>
        <Typography variant="body2">
          Each event is chained to the one before it by a keyed hash. Verify reads them all, and
          names the place of any that was edited, removed, reordered or inserted.
        </Typography>
        <TextField
          label="Kept digest"
          helperText="Optional. Paste the digest of a seal that you kept outside Almanac."
          value={digest}
          onChange={(event) => {
            setDigest(event.target.value);
            reset();
          }}
          slotProps={{ htmlInput: { spellCheck: false, autoComplete: 'off' } }}
        />
        <Button
          type="submit"
          variant="contained"
          loading={isPending}
          startIcon={<VerifiedUserOutlined />}
          sx={{ alignSelf: 'start' }}
        >
          Verify
        </Button>
        {error && <Alert severity="error">The log was not verified: {error.message}</Alert>}
        {data && <VerificationResult result={data} withDigest={variables !== ''} />}
      </Stack>
    </Panel>
  );
}
