// What is sent for the files that were chosen: each by itself, but the logs of one fio run together.
import { zipSync } from 'fflate';

export interface Parcel {
  name: string;
  content: () => Promise<Blob>;
}

const FIO_LOG = /_(bw|iops|[cs]?lat)\.(\d+\.)?log/;
/** So that the same files make the same archive, which the daemon then knows again. */
const ANY_DAY = new Date(2000, 0, 1);

async function pack(files: File[]): Promise<Blob> {
  const entries = await Promise.all(files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]));
  const archive = zipSync(Object.fromEntries(entries) as Record<string, Uint8Array>, { mtime: ANY_DAY, level: 1 });
  return new Blob([new Uint8Array(archive)]);
}

const alone = (file: File): Parcel => ({ name: file.name, content: () => Promise.resolve(file) });

export function parcelsOf(files: File[]): Parcel[] {
  const logs = files.filter(({ name }) => FIO_LOG.test(name)).sort((one, other) => one.name.localeCompare(other.name));
  if (logs.length < 2) return files.map(alone);
  let packed: Promise<Blob> | undefined;
  const run = { name: `${logs[0]?.name} and others.zip`, content: () => (packed ??= pack(logs)) };
  return [run, ...files.filter((file) => !logs.includes(file)).map(alone)];
}
