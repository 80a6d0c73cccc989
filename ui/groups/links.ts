/** The address of a list that shows only one group's users or grants. */
export function listOfGroup(resource: 'users' | 'access-control', groupId: string): string {
  return `/${resource}?filter=${encodeURIComponent(JSON.stringify({ groupId }))}`;
}
