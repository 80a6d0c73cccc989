import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import type { DestinationTest } from '../../contracts/destinations.ts';
import { useDataProvider } from 'react-admin';
import { useActions } from '../api/data-provider.ts';
import { refreshAll } from '../api/query-client.ts';

export interface TestRequest {
  id: string;
  /** An earlier test, whose host key is confirmed before this one. */
  confirming?: DestinationTest;
}

export type Test = UseMutationResult<DestinationTest, Error, TestRequest>;

export function useTest(): Test {
  const dataProvider = useDataProvider();
  const { testDestination } = useActions();
  return useMutation({
    async mutationFn({ id, confirming }: TestRequest) {
      if (confirming) {
        // With the version, the key is confirmed only for the server that it was read from.
        const data = { hostKey: confirming.hostKey, version: confirming.version };
        await dataProvider.update('destinations', { id, data, previousData: { id } });
      }
      return testDestination(id);
    },
    onSettled: () => void refreshAll(),
  });
}
