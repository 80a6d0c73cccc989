import EditOutlined from '@mui/icons-material/EditOutlined';
import FolderOutlined from '@mui/icons-material/FolderOutlined';
import { Box, Button } from '@mui/material';
import type { ReactElement } from 'react';
import { Link } from 'react-admin';
import type { InstantReport } from '../../../contracts/reports.ts';
import { PageHeader } from '../../components/PageHeader.tsx';
import { FavouriteButton } from '../../favourites/FavouriteButton.tsx';
import { folderAddress } from '../../folders/items.ts';
import { useFolderTree } from '../../folders/useFolders.ts';
import { useOpenEditor } from '../editor/open-editor.ts';
import { CopyLink } from './CopyLink.tsx';
import { useWayBack } from './way-back.ts';

const FOLDER = { display: 'flex', width: 'fit-content', alignItems: 'center', gap: 0.5, mt: 0.5 };

interface Props {
  report: InstantReport;
  hasUnrunChanges: () => boolean;
}

export function ReportHeader({ report, hasUnrunChanges }: Props): ReactElement {
  const back = useWayBack();
  const openEditor = useOpenEditor('instant_report');
  const folder = useFolderTree().byId.get(report.folderId ?? '');
  const subtitle = (report.description || folder) && (
    <>
      <Box sx={{ whiteSpace: 'pre-line', maxWidth: 760 }}>{report.description}</Box>
      {folder && (
        <Link to={folderAddress('instant_report', folder.id)} variant="body2" sx={FOLDER}>
          <FolderOutlined titleAccess="In the folder" sx={{ fontSize: 16 }} />
          {folder.path}
        </Link>
      )}
    </>
  );
  const actions = (
    <>
      <FavouriteButton record={report} />
      <CopyLink hasUnrunChanges={hasUnrunChanges} />
      {report.can.write && (
        <Button
          variant="outlined"
          startIcon={<EditOutlined />}
          onClick={() => openEditor({ id: report.id })}
        >
          Edit
        </Button>
      )}
    </>
  );
  return <PageHeader title={report.name} {...{ back, subtitle, actions }} />;
}
