import zlib from 'node:zlib';

// The files of a ZIP archive as text, by name.
export function unzip(bytes) {
  const files = {};
  const end = bytes.lastIndexOf('PK\x05\x06');
  for (let at = bytes.readUInt32LE(end + 16); at < end; ) {
    const [name, extra, comment] = [28, 30, 32].map((field) => bytes.readUInt16LE(at + field));
    const header = bytes.readUInt32LE(at + 42);
    const data = header + 30 + bytes.readUInt16LE(header + 26) + bytes.readUInt16LE(header + 28);
    files[bytes.toString('utf8', at + 46, at + 46 + name)] = zlib.inflateRawSync(bytes.subarray(data)).toString();
    at += 46 + name + extra + comment;
  }
  return files;
}
