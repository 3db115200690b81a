// Writes a program's man page and bash completion from its --help: node manual.mjs PROGRAM FOLDER
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';

const [program, folder] = process.argv.slice(2);
const name = path.basename(program);
const ask = (...words) => execFileSync(program, words, { encoding: 'utf8' });

const ABOUT = {
  ssdlab: { title: 'run an SSD test lab, and work with it', config: 'daemon', sibling: 'ssdlab-agent' },
  'ssdlab-agent': { title: "test a bench's drives for an ssdlab daemon", config: 'agent', sibling: 'ssdlab' },
}[name];

// The old one is root's after `sudo cmake --install`.
function replaceFile(file, content) {
  fs.rmSync(path.join(folder, file), { force: true });
  fs.writeFileSync(path.join(folder, file), content);
}

function readFlags(text) {
  return text.split(/^(?= {2}--)/m).map((entry) => {
    const [, flag, value, help] = /^ {2}(--\S+)(?: (\S+))?\s+(.*)/s.exec(entry);
    return { flag, value, help: help.trim().replace(/\s+/g, ' ') };
  });
}

// The commands that these words lead to: [{words, usage, summary, flags, examples}].
function readCommands(words) {
  const help = ask(...words, '--help');
  const parts = /^Usage: (.*?)\n\n(.*?)\n\nFlags:\n(.*?)(?:\nExamples:\n(.*))?$/s.exec(help);
  if (parts) return [{ words, usage: parts[1], summary: parts[2], flags: readFlags(parts[3]), examples: parts[4] }];
  const listed = [...help.matchAll(/^ {2}([a-z][-a-z]*(?: [a-z][-a-z]*)?) {2,}\S/gm)].map((match) =>
    match[1].split(' '),
  );
  if (listed.length === 0 || words.length > 1) throw new Error(`cannot read the help of ${[name, ...words].join(' ')}`);
  return listed.flatMap((more) => readCommands(more[0] === words[0] ? more : [...words, ...more]));
}

const ROFF_ESCAPES = { '\\': '\\e', '-': '\\-', "'": '\\(aq', '`': '\\(ga', '"': '\\(dq' };
const escapeCharacter = (character) =>
  ROFF_ESCAPES[character] ?? `\\[u${character.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}]`;
const roff = (text) => text.replace(/[-\\'`"]|[^\n -~]/gu, escapeCharacter).replace(/^\./gm, '\\&.');

const describeFlag = ({ flag, value, help }) => [
  '.TP',
  `\\fB${roff(flag)}\\fR${value ? ` \\fI${roff(value)}\\fR` : ''}`,
  roff(help),
];

function describeCommand({ words, usage, summary, flags, examples }) {
  return [
    `.SS "${roff(words.join(' '))}"`,
    `.B ${roff(usage)}`,
    '.PP',
    roff(summary).replace(/\n\n/g, '\n.PP\n'),
    ...flags.flatMap(describeFlag),
    ...(examples ? ['.PP', '.EX', roff(examples.trimEnd()), '.EE'] : []),
  ];
}

function writeManPage(commands) {
  const version = ask('--version').trim();
  const lines = [
    `.TH ${roff(name.toUpperCase())} 1 "" "${roff(version)}"`,
    ...['.SH NAME', `${roff(name)} \\- ${roff(ABOUT.title)}`],
    ...['.SH SYNOPSIS', `.B ${roff(name)}`, '.I COMMAND', '.RI [ FLAG ...]'],
    ...['.SH COMMANDS', ...commands.flatMap(describeCommand)],
    ...['.SH FILES', '.TP', `.I /etc/ssdlab/${ABOUT.config}.yaml`, 'The settings of the systemd service.'],
    ...['.SH "SEE ALSO"', `.BR ${roff(ABOUT.sibling)} (1),`, `and the manual in share/doc/${roff(name)}.`],
  ];
  replaceFile(`${name}.1.gz`, zlib.gzipSync(`${lines.join('\n')}\n`, { level: 9 }));
}

// Flags are offered after a dash; anywhere else after the command, bash offers file names.
function writeCompletion(commands) {
  const following = (...start) =>
    [
      ...new Set(
        commands
          .filter(({ words }) => start.every((word, i) => words[i] === word))
          .map(({ words }) => words[start.length]),
      ),
    ]
      .filter(Boolean)
      .join(' ');
  const groups = following()
    .split(' ')
    .filter((word) => following(word));
  const offerFlags = ({ words, flags }) =>
    `'${words.join(' ')} '*-) offers='${flags.map(({ flag }) => flag).join(' ')} --help' ;;`;
  const cases = [
    ...[...commands].sort((a, b) => b.words.length - a.words.length).map(offerFlags),
    ...groups.map((group) => `'${group} ') offers='${following(group)}' ;;`),
    `' ') offers='${following()}' ;;`,
    `' -') offers='--help --version' ;;`,
  ];
  const completer = `_${name.replace('-', '_')}`;
  const script = `# shellcheck shell=bash
${completer}() {
    local word=\${COMP_WORDS[COMP_CWORD]} dash= offers=
    [[ $word != -* ]] || dash=-
    case "\${COMP_WORDS[*]:1:COMP_CWORD-1} $dash" in
    ${cases.join('\n    ')}
    esac
    mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}
complete -o default -F ${completer} ${name}
`;
  replaceFile(`${name}.bash`, script);
}

const commands = readCommands([]);
fs.mkdirSync(folder, { recursive: true });
writeManPage(commands);
writeCompletion(commands);
