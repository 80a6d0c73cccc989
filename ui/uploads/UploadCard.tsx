import FileUploadOutlined from '@mui/icons-material/FileUploadOutlined';
import TableChartOutlined from '@mui/icons-material/TableChartOutlined';
import { Box, Button, Card, Link, Stack, Typography } from '@mui/material';
import { type ReactElement, useId, useState } from 'react';
import { CanAccess } from 'react-admin';
import type { MappedColumn } from '../../contracts/upload-rules.ts';
import { type Upload, uploadMessages } from '../../contracts/uploads.ts';
import { IconAction } from '../components/buttons.tsx';
import { IconTile } from '../components/IconTile.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { FavouriteButton } from '../favourites/FavouriteButton.tsx';
import { FolderLine, SelectBox, useFilingEntries } from '../folders/card-parts.tsx';
import { useFiling } from '../folders/filing-context.ts';
import { CardMenu } from '../reports/CardMenu.tsx';
import { MONOSPACE } from '../theme/palette.ts';
import { TemplateButtons } from './files.tsx';
import { MODE_LABELS } from './labels.ts';

const FOLDED_LENGTH = 8;

function MappingList({ columns }: { columns: MappedColumn[] }): ReactElement {
  const [unfolded, setUnfolded] = useState(false);
  const shown = unfolded ? columns : columns.slice(0, FOLDED_LENGTH);
  return (
    <Box sx={{ flex: 1, px: 1.5, py: 1, borderRadius: 1, bgcolor: 'background.subtle' }}>
      <Typography variant="caption" color="textSecondary" sx={{ fontWeight: 600 }}>
        Column Mapping
      </Typography>
      <Box component="ul" sx={{ m: 0, p: 0, typography: 'body2', overflowWrap: 'anywhere' }}>
        {shown.map(({ title, column }) => (
          <Box
            component="li"
            key={column}
            sx={{ display: 'grid', gridTemplateColumns: '1fr 1fr', gap: 1, py: 0.25 }}
          >
            <span>{title}</span>{' '}
            <Box
              component="span"
              sx={{ fontFamily: MONOSPACE, fontSize: 12.5, color: 'text.secondary' }}
            >
              → {column}
            </Box>
          </Box>
        ))}
      </Box>
      {columns.length > FOLDED_LENGTH && (
        <Link
          component="button"
          variant="caption"
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
        >
          {unfolded ? 'Show fewer' : `Show all ${columns.length} columns`}
        </Link>
      )}
    </Box>
  );
}

export type UploadAction = 'upload' | 'edit' | 'delete';

function obstacleTo(upload: Upload): string | null {
  if (!upload.isActive) return uploadMessages.inactive;
  return upload.can.execute ? null : uploadMessages.denied;
}

interface Props {
  upload: Upload;
  onAction: (action: UploadAction) => void;
}

export function UploadCard({ upload, onAction }: Props): ReactElement {
  const titleId = useId();
  const obstacle = obstacleTo(upload);
  const entries = useFilingEntries(upload);
  const { isSelectable } = useFiling();
  return (
    <Card
      component="article"
      aria-labelledby={titleId}
      sx={{ p: 2, display: 'flex', flexDirection: 'column', gap: 1.5 }}
    >
      <Stack direction="row" sx={{ gap: 1.5, alignItems: 'flex-start', flexWrap: 'nowrap' }}>
        {isSelectable ? (
          <SelectBox record={upload} />
        ) : (
          <IconTile size={38}>
            <TableChartOutlined />
          </IconTile>
        )}
        <Box sx={{ flex: 1, minWidth: 0, overflowWrap: 'anywhere' }}>
          <Typography variant="h2" id={titleId}>
            {upload.name}
          </Typography>
          <Typography variant="body2" color="textSecondary">
            Table: {upload.tableName}
          </Typography>
          <FolderLine record={upload} />
        </Box>
        <Stack direction="row" sx={{ mr: -0.5, gap: 0, flexWrap: 'nowrap' }}>
          <CanAccess resource="audit" action="list">
            <IconAction label="History" to={`/audit/history/master_upload/${upload.id}`} />
          </CanAccess>
          {upload.can.write && (
            <>
              <IconAction label="Edit" onClick={() => onAction('edit')} />
              <IconAction label="Delete" onClick={() => onAction('delete')} />
            </>
          )}
        </Stack>
      </Stack>
      <Stack direction="row" sx={{ gap: 0.75 }}>
        <StatusChip
          status={upload.mode}
          label={MODE_LABELS[upload.mode]}
          tone={upload.mode === 'replace' ? 'warning' : 'info'}
        />
        {upload.restricted && <StatusChip status="restricted" tone="secondary" />}
        {!upload.isActive && <StatusChip status="inactive" />}
        <Box sx={{ ml: 'auto', mr: -0.5, my: -0.5 }}>
          <FavouriteButton record={upload} />
          {entries.some(({ when }) => when) && <CardMenu entries={entries} />}
        </Box>
      </Stack>
      <MappingList columns={upload.columns} />
      {obstacle && (
        <Typography variant="caption" color="textSecondary">
          {obstacle}
        </Typography>
      )}
      <Box sx={{ display: 'grid', gridTemplateColumns: '1fr 1fr', gap: 1 }}>
        <TemplateButtons upload={upload} />
        <Button
          variant="contained"
          startIcon={<FileUploadOutlined />}
          disabled={obstacle !== null}
          onClick={() => onAction('upload')}
          sx={{ gridColumn: '1 / -1' }}
        >
          Upload Data
        </Button>
      </Box>
    </Card>
  );
}
