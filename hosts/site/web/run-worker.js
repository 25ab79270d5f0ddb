// The worker that runs learners' code, one job after another, each in a Python as good as new.
//
// To start Python takes seconds, but all of its state is one block of memory. So we copy that block
// before the first job, and put it back after each. That holds while a job changes nothing outside
// the block, which it can do only by calling an import. At the first call of one that is not known
// to be harmless, the page is told that this worker is spent, and ends it with the job.

/** @typedef {typeof import("./python.js")} Python */
/** @import {Files, Imports} from "./python.js" */
/** @typedef {{seconds: number, slack: number, memory_mb: number, files_mb: number}} Limits */

/** As in browser/job.py. */
const CHANNEL = 1000;
const JOB = "tensor_tutor.hosts.site.browser.job";
const MB = 2 ** 20;
/** Memory never shrinks, so a worker that has grown by this much is better replaced. */
const MOST_GROWTH = 128 * MB;
/** Frames are sent at once, so that a run that is ended loses none; of a flood, in batches. */
const SENT_AT_ONCE = 200;
const BATCH_MS = 50;
const SIGINT = 2;
const EFBIG = 22;
/** O_WRONLY, O_RDWR, O_CREAT and O_TRUNC. */
const CHANGES_A_FILE = 0o1103;
const HARMLESS = new RegExp(
  "^(__syscall_(l?stat64|fstat64|newfstatat|getcwd|chdir|getdents64|faccessat|readlinkat|ioctl" +
    "|fcntl64|getuid32_js)|_try_fcntl64|fd_(seek|fdstat_get|close)|clock_(time|res)_get|random_get" +
    "|emscripten_(get_now|date_now|get_heap_max)|_(gmtime|localtime|mktime|tzset)_js" +
    "|can_run_sync_js|_PyEM_TrampolineCall_JS|stack(Save|Restore|Alloc))$",
);

class Exit {
  /** @param {number} status */
  constructor(status) {
    this.status = status;
  }
}

/** One job's dealings with the world outside Python's memory. */
class Run {
  /** @type {Uint8Array[]} */
  #unsent = [];
  #writes = 0;
  #sentAt = 0;
  #polls = 0;
  #fileBytes = 0;

  /**
   * @param {MessagePort} port
   * @param {string} job
   * @param {number} ownMemory
   */
  constructor(port, job, ownMemory) {
    this.port = port;
    this.unread = new TextEncoder().encode(job);
    /** @type {Limits} */
    this.limits = JSON.parse(job).limits;
    this.mostMemory = ownMemory + this.limits.memory_mb * MB;
    this.deadline = performance.now() + 1000 * this.limits.seconds * this.limits.slack;
  }

  /** @param {Uint8Array} room */
  read(room) {
    const part = this.unread.subarray(0, room.length);
    room.set(part);
    this.unread = this.unread.subarray(part.length);
    return part.length;
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    this.#unsent.push(bytes.slice());
    if (++this.#writes <= SENT_AT_ONCE || performance.now() > this.#sentAt + BATCH_MS) this.flush();
    return bytes.length;
  }

  flush() {
    if (!this.#unsent.length) return;
    const frames = new Uint8Array(this.#unsent.reduce((sum, part) => sum + part.length, 0));
    this.#unsent.reduce((at, part) => (frames.set(part, at), at + part.length), 0);
    this.#unsent = [];
    this.#sentAt = performance.now();
    this.port.postMessage({ frames }, [frames.buffer]);
  }

  /** Python asks this very often, so the clock is read only now and then. */
  signal() {
    if (++this.#polls % 16) return 0;
    const now = performance.now();
    if (now > this.#sentAt + BATCH_MS) this.flush();
    if (now < this.deadline) return 0;
    this.deadline = now + 20;
    return SIGINT;
  }

  /** @param {number} size */
  mayStore(size) {
    return (this.#fileBytes += size) <= this.limits.files_mb * MB;
  }
}

class Machine {
  /** @type {Run | null} */
  run = null;
  isSpent = false;
  /** @type {any} */
  pyodide;
  /** @type {any} */
  exports;
  #clean = new Uint8Array();
  #command = 0;

  /** @param {MessagePort} port */
  constructor(port) {
    this.port = port;
  }

  get #memory() {
    return /** @type {Uint8Array} */ (this.pyodide._module.HEAPU8);
  }

  /** @param {Imports} imports */
  watch(imports) {
    /** @type {Record<string, (run: Run, real: () => number, ...given: number[]) => unknown>} */
    const during = {
      proc_exit: (_run, _real, status) => {
        throw new Exit(status);
      },
      _Py_CheckEmscriptenSignals_Helper: (run) => run.signal(),
      emscripten_resize_heap: (run, real, size) => (size >>> 0 > run.mostMemory ? 0 : real()),
      __syscall_openat: (_run, real, _folder, _path, flags) => {
        if (flags & CHANGES_A_FILE) this.#spend("a file");
        return real();
      },
      fd_read: (run, real, file, ...buffers) =>
        file === CHANNEL ? this.#transfer(buffers, (room) => run.read(room)) : real(),
      fd_write: (run, real, file, ...buffers) => {
        if (file === CHANNEL) return this.#transfer(buffers, (bytes) => run.write(bytes));
        // As in any worker, what is written past `sys.stdout` goes nowhere.
        if (file <= 2) return this.#transfer(buffers, (bytes) => bytes.length);
        let fits = true;
        this.#transfer(buffers, ({ length }) => ((fits = run.mayStore(length)), length));
        return fits ? real() : EFBIG;
      },
    };
    for (const [name, real] of Object.entries(imports)) {
      if (typeof real !== "function" || HARMLESS.test(name)) continue;
      const special = Object.hasOwn(during, name) && during[name];
      /** @param {number[]} given */
      const watched = (...given) => {
        if (this.run && special) return special(this.run, () => real(...given), ...given);
        if (this.run) this.#spend(name);
        return real(...given);
      };
      imports[name] = Object.assign(watched, real);
    }
  }

  /** Jobs start from Python as it is now. */
  settle() {
    this.#command ||= this.pyodide._module.stringToNewUTF8("job.work()");
    this.#clean = this.#memory.slice();
  }

  /**
   * @param {string} job
   * @returns {{status?: number, stopped?: string, detail?: string}}
   */
  work(job) {
    const { exports, pyodide } = this;
    /** @returns {unknown[]} */
    const openFiles = () => pyodide.FS.streams.filter(Boolean);
    const [stack, opened] = [exports.emscripten_stack_get_current(), openFiles()];
    const run = (this.run = new Run(this.port, job, this.#clean.length));
    try {
      return { status: exports.PyRun_SimpleStringFlags(this.#command, 0) };
    } catch (ending) {
      if (ending instanceof Exit) return { status: ending.status };
      this.#spend("a crash");
      return { stopped: "crash", detail: String(ending) };
    } finally {
      this.run = null;
      run.flush();
      exports._emscripten_stack_restore(stack);
      const now = openFiles();
      const isSame = now.length === opened.length && now.every((file) => opened.includes(file));
      if (!isSame) this.#spend("an open file");
      if (this.#memory.length > this.#clean.length + MOST_GROWTH) this.#spend("memory");
    }
  }

  restore() {
    this.#memory.set(this.#clean);
    this.#memory.fill(0, this.#clean.length);
  }

  /**
   * The page hears of it before the job can touch anything, so no job can keep it quiet.
   * @param {string} cause
   */
  #spend(cause) {
    if (!this.isSpent) this.port.postMessage({ spent: cause });
    this.isSpent = true;
  }

  /**
   * Reads or writes as a system call does.
   * @param {number[]} buffers Where they are listed, how many they are, and where the total goes.
   * @param {(buffer: Uint8Array) => number} move
   */
  #transfer([list, count, result], move) {
    const memory = this.#memory;
    const words = new DataView(memory.buffer);
    let total = 0;
    for (let at = list; at < list + 8 * count; at += 8) {
      const start = words.getUint32(at, true);
      total += move(memory.subarray(start, start + words.getUint32(at + 4, true)));
    }
    words.setUint32(result, total, true);
    return 0;
  }
}

/**
 * @param {MessagePort} port
 * @param {Python} python
 * @param {{packs: ArrayBuffer[], bytecode: Files}} given
 */
export async function serve(port, python, { packs, bytecode }) {
  // WebKit alone leaves this in sight of a worker that has no origin.
  for (let scope = globalThis; scope; scope = Object.getPrototypeOf(scope)) {
    Reflect.deleteProperty(scope, "caches");
  }
  const machine = new Machine(port);
  const started = await python.startPython(packs, bytecode, (imports) => machine.watch(imports));
  const { pyodide } = Object.assign(machine, started);
  // This makes Python ask for signals. `Run.signal` answers in the buffer's place.
  pyodide.setInterruptBuffer(new Int32Array(1));
  /** @param {string} code */
  const load = (code) => {
    pyodide.runPython(code);
    machine.settle();
    const compiled = python.newBytecode(pyodide.FS, bytecode);
    if (compiled) port.postMessage({ compiled });
  };
  load(`import ${JOB} as job; job.prepare()`);

  /** @param {{job: string, preload: string[], pack?: ArrayBuffer}} order */
  const work = async ({ job, preload, pack }) => {
    if (pack) python.install(pyodide.FS, await python.unpack(pack));
    if (preload.length) load(`job.preload(*${JSON.stringify(preload)})`);
    port.postMessage({ begun: true });
    port.postMessage({ done: machine.work(job) });
    if (!machine.isSpent) machine.restore();
  };
  port.onmessage = ({ data }) => work(data).catch((why) => port.postMessage({ failed: `${why}` }));
  port.postMessage({ ready: true });
}
