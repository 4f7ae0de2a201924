// The page's one connection, over which it hears of all that it follows: a WebSocket, else an event stream.
// While it has neither, each subscriber asks for itself.
import { ApiError } from './api.js';
import { withMoves } from './moved.js';
import { session } from './session.js';
import { openSocket } from './socket.js';
import { readEvents } from './sse.js';
import { backoffMs, createAlarm, sleep } from './wait.js';
import { onWake } from './wake.js';

const FIRST_FRAME_MS = 8000;
/** A command with no answer after this long is on a socket that has died unnoticed. The server's own limit is 5 s. */
const ANSWER_MS = 6000;
/** While no connection can be made, it is tried again this often at most. */
const LONGEST_PAUSE_MS = 30_000;

/**
 * @typedef {object} Subscriber
 * @property {(event: string, data: any) => void} onEvent
 * @property {(refusal?: ApiError) => void} [onLost] No events come until further notice. After a refusal that is not
 *   `passing`, none ever will.
 */

/** @type {Set<Subscriber & {topic: string}>} */
const subscribers = new Set();
/** The commands that await their answers, by ID. @type {Map<string, (answer: any) => void>} */
const unanswered = new Map();
/** Each topic's last view, which its `moved` events build on. @type {Map<string, Wire.View>} */
const views = new Map();
const alarm = createAlarm();

let attempt = new AbortController();
let started = false;
/** No connection is wanted until something subscribes. */
let hungUp = false;
/** @type {'socket' | 'stream' | undefined} */
let kind;
/** @type {(frame: object) => void} */
let send = () => {};
let usingStream = false;
/** The last connection that worked was a socket. */
let hadSocket = false;
/** The event stream is being opened again for other topics, so no socket needs trying. */
let changingTopics = false;
/** Over how long the server wants its crowd to come back after a restart. */
let spreadMs = 0;
/** When a server that turned the page away wants it back. */
let welcomeAt = 0;

/** What the page is connected by, if anything. */
export const connection = () => kind;

const topics = () => [...new Set([...subscribers].map(({ topic }) => topic))];

/**
 * Follows a topic until the signal aborts. Each new connection begins with the topic's current state.
 * @param {string} topic
 * @param {Subscriber} listeners
 * @param {AbortSignal} signal
 */
export function subscribe(topic, listeners, signal) {
  if (signal.aborted) return;
  const subscriber = { ...listeners, topic };
  subscribers.add(subscriber);
  signal.addEventListener('abort', () => {
    subscribers.delete(subscriber);
    if (topics().includes(topic)) return;
    views.delete(topic);
    change('unsubscribe', topic);
  });
  if (hungUp) alarm.ring();
  hungUp = false;
  if (started) change('subscribe', topic);
  else start();
}

/** Closes the connection if nothing is followed over it. */
export function hangUpIfIdle() {
  hungUp = subscribers.size === 0;
  if (hungUp) reconnect();
}

/** Gives up a connection that seems dead, and makes another at once. */
export function reconnect() {
  attempt.abort();
  alarm.ring();
}

/**
 * Sends a table's command over the socket. It gives undefined if there is none, or the outcome is unknown.
 * @param {string} topic
 * @param {{id: string}} command
 * @returns {Promise<{version: number} | undefined>}
 */
export async function sendCommand(topic, command) {
  // Offline, a socket still takes a frame and delivers it later, by when the player may have changed their mind.
  if (kind !== 'socket' || !navigator.onLine) return undefined;
  const timer = setTimeout(reconnect, ANSWER_MS);
  const answer = await new Promise((resolve) => {
    unanswered.set(command.id, resolve);
    send({ type: 'command', topic, command });
  });
  clearTimeout(timer);
  unanswered.delete(command.id);
  if (answer?.type !== 'error') return answer;
  const refusal = new ApiError(answer, answer.retry_after);
  if (refusal.passing) return undefined;
  throw refusal;
}

/** @param {string} topic */
const subscription = (topic) => ({ type: 'subscribe', topic, moved: true });

/** @type {(type: 'subscribe' | 'unsubscribe', topic: string) => void} */
function change(type, topic) {
  if (kind === 'socket') return send(type === 'subscribe' ? subscription(topic) : { type, topic });
  // A stream's topics are fixed when it opens. A socket that is still opening takes them up at its first frame.
  if (usingStream) {
    changingTopics = true;
    reconnect();
  }
}

function start() {
  started = true;
  session.addEventListener('change', reconnect);
  onWake(reconnect);
  // A browser has six HTTP connections for a host, so a hidden tab gives up its stream.
  document.addEventListener('visibilitychange', () => kind === 'stream' && reconnect());
  document.addEventListener('visibilitychange', sayIfHidden);
  keepConnected();
}

/** A phone may freeze a hidden tab and leave its socket open, which must keep no push away. Waking makes a new socket. */
function sayIfHidden() {
  if (kind === 'socket' && document.hidden) send({ type: 'hidden' });
}

async function keepConnected() {
  for (let failures = 0; ;) {
    while (hungUp) await alarm.wait(LONGEST_PAUSE_MS);
    // What a page subscribes to in one go shares one attempt.
    await sleep(0);
    const { signal } = (attempt = new AbortController());
    const trySocket = !changingTopics;
    changingTopics = false;
    const worked = (trySocket && (await useSocket(signal))) || (await useStream(signal));
    failures = worked || signal.aborted ? 0 : failures + 1;
    const pauseMs = failures ? Math.min(500 * 2 ** failures, LONGEST_PAUSE_MS) : backoffMs(0);
    await alarm.wait(pauseMs + comeBackMs());
  }
}

/** How much longer to wait before each request while the connection is lost, so that a crowd comes back spread out. */
export function comeBackMs() {
  if (kind) return 0;
  const atTable = topics().some((topic) => topic.startsWith('table/'));
  // Those at a table come back first.
  if (atTable) return (spreadMs * Math.random()) / 2;
  return Math.max(spreadMs * (0.5 + Math.random()), welcomeAt - Date.now());
}

/** Follows a socket to its end, and says whether it worked. @param {AbortSignal} signal */
async function useSocket(signal) {
  /** @param {any} frame */
  const onFrame = (frame) => {
    if (!kind) {
      kind = 'socket';
      topics().forEach((topic) => send(subscription(topic)));
      sayIfHidden();
    }
    hadSocket = true;
    hear(frame);
  };
  const socket = openSocket(onFrame, signal, FIRST_FRAME_MS);
  send = socket.send;
  await socket.closed;
  return disconnected();
}

/** Follows an event stream to its end, and says whether it worked. @param {AbortSignal} signal */
async function useStream(signal) {
  if (signal.aborted) return false;
  /** @type {(event: string, frame: any) => void} */
  const onEvent = (_, frame) => {
    if (hadSocket) {
      // The server may have come back just after the socket failed, so a socket gets one more try.
      hadSocket = false;
      return reconnect();
    }
    if (signal.aborted) return;
    kind = 'stream';
    hear(frame);
  };
  usingStream = true;
  if (!document.hidden) {
    const request = { method: 'POST', body: JSON.stringify({ topics: topics(), moved: true }) };
    // The subscribers then ask for themselves, and get the server's reason.
    await readEvents('/v1/stream', onEvent, signal, FIRST_FRAME_MS, {}, request).catch((error) => {
      if (error instanceof ApiError) welcomeAt = Date.now() + error.retryAfterSeconds * 1000;
    });
  }
  usingStream = false;
  return disconnected();
}

function disconnected() {
  const worked = Boolean(kind);
  kind = undefined;
  unanswered.forEach((resolve) => resolve(undefined));
  subscribers.forEach((subscriber) => subscriber.onLost?.());
  return worked;
}

/** @param {any} frame */
function hear(frame) {
  if (frame.type === 'ping') spreadMs = frame.spread_ms;
  else if (frame.type === 'ack' || frame.type === 'error') unanswered.get(frame.id)?.(frame);
  else if (frame.type === 'refused') refused(frame.topic, new ApiError(frame.data, frame.data.retry_after));
  else if (frame.type === 'moved') hearMoves(frame.topic, frame.data);
  else tell(frame.topic, frame.type, frame.data);
}

/** Subscribers get whole views only. @type {(topic: string, moved: import('./moved.js').Moved) => void} */
function hearMoves(topic, moved) {
  const view = views.get(topic);
  if (view) tell(topic, 'view', withMoves(view, moved));
}

/** @type {(topic: string, event: string, data: any) => void} */
function tell(topic, event, data) {
  const listeners = listenersOf(topic);
  if (event === 'view' && listeners.length) views.set(topic, data);
  listeners.forEach((subscriber) => subscriber.onEvent(event, data));
}

/** @param {string} topic */
const listenersOf = (topic) => [...subscribers].filter((subscriber) => subscriber.topic === topic);

/** @type {(topic: string, refusal: ApiError) => Promise<void>} */
async function refused(topic, refusal) {
  listenersOf(topic).forEach((subscriber) => subscriber.onLost?.(refusal));
  if (!refusal.passing) return;
  const { signal } = attempt;
  await sleep(refusal.retryAfterSeconds * 1000 + backoffMs(2), signal);
  if (!signal.aborted && topics().includes(topic)) change('subscribe', topic);
}
