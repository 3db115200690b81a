// One daemon under many agents: a steady fleet, a flood of samples, and a long queue.
import assert from 'node:assert/strict';
import http from 'node:http';

import { freePort, sleep, until } from '../e2e/support/index.mjs';
import { alternate, atLeast, atMost, millisecondsOf, percentile, ratios, report } from './support/figures.mjs';
import { bareSuite, inEmptyLab, inLab, peakResidentMiB, query, resultOf, watchCpu } from './support/machine.mjs';

const DRIVES_AN_AGENT = 10;
const DRIVES_AN_ORDER = 500;
const FLOODING_AGENTS = 8;
const CROWD_OF_AGENTS = 200;
const ENDLESS = bareSuite({ pattern: 'random', read_percent: 0, block: '4KiB', depth: 32, duration: '24h' });

async function startFleet(lab, mode, agents, seconds) {
  const fleet = lab.spawn('bench-fleet', [mode, lab.port, lab.token('agent'), agents, seconds]);
  await fleet.printed(/greeted/);
  return fleet;
}

async function submitToAll(lab, suite, agents) {
  const ids = Array.from({ length: agents * DRIVES_AN_AGENT }, (_, index) => index + 1);
  while (ids.length > 0) await lab.submit(suite, ids.splice(0, DRIVES_AN_ORDER));
}

export async function startStreaming(lab, mode, agents, seconds) {
  const fleet = await startFleet(lab, mode, agents, seconds);
  await submitToAll(lab, ENDLESS, agents);
  await fleet.printed(/streaming/);
  return fleet;
}

// A figure counts only if all that was acknowledged outlives the daemon.
async function killAndCount(lab, acknowledged) {
  await lab.daemon.kill();
  const sql = 'SELECT (SELECT total(count) FROM sample_chunks) + (SELECT total(chain_samples) FROM job_cursors) AS stored';
  assert.deepEqual(await query(lab, sql), [{ stored: acknowledged }]);
}

// Like a person at the dashboard: the event stream is open, and ten pages are read a second.
async function browseWhile(lab, fleet, drives) {
  const { api } = lab;
  const headers = { Authorization: `Bearer ${api.token}` };
  const events = http.get(`${lab.url}/api/v1/events`, { headers }, (stream) => stream.resume()).on('error', () => {});
  const times = [];
  for (let turn = 0; fleet.running; turn++) {
    const id = 1 + Math.floor(Math.random() * drives);
    const paths = [`/drives?after=${id}`, `/drives/${id}/live`, '/runs?state=active', `/runs/${id}`, `/results/${id}/samples`];
    times.push(await millisecondsOf(() => api.get(paths[turn % paths.length])));
    await sleep(100);
  }
  events.destroy();
  return times;
}

export function measureFleet({ short }) {
  const [agents, seconds] = [1000, short ? 20 : 300];
  return inLab(async (lab) => {
    const fleet = await startStreaming(lab, 'paced', agents, seconds);
    const cpuPercent = watchCpu(lab.daemon);
    const reads = await browseWhile(lab, fleet, agents * DRIVES_AN_AGENT);
    const { samples, p50Ms, p99Ms, longestMs } = await resultOf(fleet);
    report(`${agents} agents of ${DRIVES_AN_AGENT} drives for ${seconds} s`, samples, 'samples');
    report("the daemon's processor time", cpuPercent(), '% of a core', atMost(100));
    report("the daemon's peak memory", peakResidentMiB(lab.daemon), 'MiB', atMost(256));
    report('half of the samples acknowledged in', p50Ms, 'ms');
    report('99% of the samples acknowledged in', p99Ms, 'ms', atMost(250));
    report('all acknowledged in', longestMs, 'ms');
    report('half of the reads answered in', percentile(reads, 0.5), 'ms');
    report('99% of the reads answered in', percentile(reads, 0.99), 'ms');
    await killAndCount(lab, samples);
  });
}

function floodDaemon(agents, seconds) {
  return inLab(async (lab) => {
    const taken = await resultOf(await startStreaming(lab, 'flood', agents, seconds));
    const peakMiB = peakResidentMiB(lab.daemon);
    await killAndCount(lab, taken.samples);
    return { samplesPerS: taken.samples / taken.seconds, peakMiB };
  });
}

// As Debian sets it up, which syncs each write, but on loopback and without reporting or logs of requests.
async function startInfluxdb(lab) {
  const port = await freePort();
  const settings = `reporting-enabled = false
    bind-address = "127.0.0.1:${await freePort()}"
    [meta]\ndir = "${lab.path('meta')}"
    [data]\ndir = "${lab.path('data')}"\nwal-dir = "${lab.path('wal')}"
    [monitor]\nstore-enabled = false
    [http]\nbind-address = "127.0.0.1:${port}"\nlog-enabled = false\n`;
  const server = lab.spawn('influxdb/usr/bin/influxd', ['-config', lab.writeFile('influxdb.conf', settings)]);
  const create = () => fetch(`http://127.0.0.1:${port}/query?q=CREATE+DATABASE+lab`, { method: 'POST' });
  await until(() => create().then(({ ok }) => ok, () => server.assertRunning()), 'InfluxDB to answer');
  return { server, port };
}

function floodInfluxdb(seconds) {
  return inEmptyLab(async (lab) => {
    const { server, port } = await startInfluxdb(lab);
    const taken = await resultOf(lab.spawn('bench-fleet', ['influx', port, 'none', FLOODING_AGENTS, seconds]));
    await server.kill();
    return taken.samples / taken.seconds;
  });
}

export async function measureIngest({ short }) {
  const seconds = short ? 2 : 4;
  const { daemon, influxdb } = await alternate(short ? 1 : 3, {
    daemon: async () => (await floodDaemon(FLOODING_AGENTS, seconds)).samplesPerS,
    influxdb: () => floodInfluxdb(seconds),
  });
  report('peak ingest', daemon, 'samples/s', atLeast(250_000));
  report("InfluxDB's", influxdb, 'samples/s');
  report('peak ingest against InfluxDB', ratios(daemon, influxdb), 'times', atLeast(1));
  const crowd = await floodDaemon(CROWD_OF_AGENTS, 1);
  report(`${CROWD_OF_AGENTS} agents at once`, crowd.samplesPerS, 'samples/s');
  report("the daemon's peak memory then", crowd.peakMiB, 'MiB');
}

export function measureQueue({ short }) {
  const agents = short ? 100 : 1000;
  const runs = agents * DRIVES_AN_AGENT;
  return inLab(async (lab) => {
    await (await startFleet(lab, 'paced', agents, 1)).stop();
    await lab.restartDaemon();
    report(`queueing review-2018 on ${runs} drives`, (await millisecondsOf(() => submitToAll(lab, 'review-2018', agents))) / 1000, 's');
    report("the daemon's peak memory", peakResidentMiB(lab.daemon), 'MiB');
    report('answering again after a kill', (await millisecondsOf(() => lab.restartDaemon())) / 1000, 's');
    report("the daemon's memory then", peakResidentMiB(lab.daemon), 'MiB');
  });
}
