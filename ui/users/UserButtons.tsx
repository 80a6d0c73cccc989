import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import EditOutlined from '@mui/icons-material/EditOutlined';
import HistoryOutlined from '@mui/icons-material/HistoryOutlined';
import HowToRegOutlined from '@mui/icons-material/HowToRegOutlined';
import PersonOffOutlined from '@mui/icons-material/PersonOffOutlined';
import Box from '@mui/material/Box';
import type { ReactElement } from 'react';
import type { User } from '../../contracts/users.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { IconAction } from '../components/IconAction.tsx';
import type { UserAction } from './UserActionDialog.tsx';

interface Props {
  user: User;
  onAction: (action: UserAction) => void;
}

export function UserButtons({ user, onAction }: Props): ReactElement {
  const isSelf = useCurrentUser().user.id === user.id;
  return (
    <Box sx={{ display: 'flex', mx: -0.75 }}>
      <IconAction label="Edit" onClick={() => onAction({ kind: 'edit', user })}>
        <EditOutlined />
      </IconAction>
      <IconAction label="History" to={`/audit/history/user/${user.id}`}>
        <HistoryOutlined />
      </IconAction>
      <IconAction
        label={user.isActive ? 'Deactivate' : 'Activate'}
        onClick={() => onAction({ kind: user.isActive ? 'deactivate' : 'activate', user })}
      >
        {user.isActive ? <PersonOffOutlined /> : <HowToRegOutlined />}
      </IconAction>
      {!isSelf && (
        <IconAction label="Delete" onClick={() => onAction({ kind: 'delete', user })}>
          <DeleteOutlined />
        </IconAction>
      )}
    </Box>
  );
}
