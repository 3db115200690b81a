// Each schema of the OpenAPI document is a type of its name. `npm run types` generates them, as the build does.
export type * from '../../generated/api';

export interface Page<Item> {
  items: Item[];
  next: string | null;
}
