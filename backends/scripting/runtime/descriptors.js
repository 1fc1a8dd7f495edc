// Reading and writing descriptors, on Node. Elsewhere output goes to the console.
//
// A channel's buffer and position lie in memory that the supervisor shares, if there is one, so
// that it can write what is left after a signal or a full heap. `counts` holds how many bytes are
// in the buffer, and a lock that is held while they are written.

const channels = [];
const memories = [];

const channel_over = memory => ({
  counts: new Int32Array(memory, 0, 2), position: new Float64Array(memory, 8, 1),
  bytes: new Uint8Array(memory, 16), buffering: 2, failure: 0,
});

// Node cannot seek, so we keep the position of each file that we open. Any other's is -1.
const open_channel = (descriptor, position) => {
  if (!memories[descriptor]) {
    memories[descriptor] = new (supervisor ? SharedArrayBuffer : ArrayBuffer)(65552);
    supervisor?.postMessage([descriptor, memories[descriptor]]);
  }
  const channel = channels[descriptor] = channel_over(memories[descriptor]);
  channel.position[0] = position;
  return channel;
};

const open_standard_channels = () => {
  const is_terminal = attempt(true, () => fs.fstatSync(1).isCharacterDevice());
  [2, is_terminal ? 1 : 2, 0].forEach((mode, index) => open_channel(index, -1).buffering = mode);
};

const not_open = () => {
  last_error = 9;
  return -1;
};

// `action` is `fs.readSync` or `fs.writeSync`. A descriptor may be set not to block.
const transfer = (action, descriptor, bytes, start, stop) => {
  for (const {position} = channels[descriptor];; pause(1)) {
    try {
      const count =
        action(descriptor, bytes, start, stop - start, position[0] < 0 ? null : position[0]);
      if (position[0] >= 0) position[0] += count;
      return count;
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
};

const log_lines = (channel, descriptor) => {
  channel.decoder ??= new TextDecoder();
  const bytes = channel.bytes.subarray(0, channel.counts[0]);
  const lines = ((channel.line ?? "") + channel.decoder.decode(bytes, {stream: true})).split("\n");
  channel.line = lines.pop();
  if (lines.length > 0) console[descriptor === 2 ? "error" : "log"](lines.join("\n"));
};

// A failure that the program was not asking about is kept for its next flush.
const write_held = (channel, descriptor) => {
  try {
    if (!node) log_lines(channel, descriptor);
    else for (let done = 0, held = channel.counts[0]; done < held;) {
      done += transfer(fs.writeSync, descriptor, channel.bytes, done, held);
    }
  } catch (error) {
    channel.failure = error_number(error);
  }
  channel.counts[0] = 0;
};

const send = (channel, descriptor) => {
  if (channel.counts[0] === 0) return;
  while (Atomics.exchange(channel.counts, 1, 1)) pause(1);
  write_held(channel, descriptor);
  Atomics.store(channel.counts, 1, 0);
  if (channel.failure === 32 && descriptor === 1) channel.failure = 0, finish_process(141);
};

const io_flush = descriptor => {
  const channel = channels[descriptor];
  if (!channel) return not_open();
  send(channel, descriptor);
  last_error = channel.failure, channel.failure = 0;
  return last_error ? -1 : 0;
};

const io_write = (descriptor, text) => {
  const channel = channels[descriptor];
  if (!channel) return not_open();
  if (descriptor === 2) send(channels[1], 1);
  const {bytes, counts, buffering} = channel;
  for (let index = 0; index < text.length;) {
    if (counts[0] === 65536 && io_flush(descriptor) < 0) return -1;
    let held = counts[0];
    while (index < text.length && held < 65536) bytes[held++] = text.charCodeAt(index++);
    counts[0] = held;
  }
  return buffering === 0 || buffering === 1 && text.includes("\n") ? io_flush(descriptor) : 0;
};

const io_write_char = (descriptor, code) => io_write(descriptor, String.fromCharCode(code));

const io_write_once = (descriptor, text) =>
  io_write(descriptor, text) || io_flush(descriptor) || text.length;

const report = (message, place) => {
  if (place) io_write(2, place.replace(/^\d+/, number => source_files[number]) + ": ");
  io_write(2, "error: " + message + "\n");
};

const finish_process = status => {
  channels.forEach((channel, descriptor) => {
    if (io_flush(descriptor) < 0) {
      status ||= 1;
      report("cannot write the output: " + os_error_message(last_error));
    }
    if (channel.line) io_write(descriptor, "\n"), io_flush(descriptor);
  });
  node?.exit(status);
};

const process_exit = status => {
  finish_process(int_mod(status, 256));
  throw "exit";
};

const io_buffering = (descriptor, mode) => {
  const channel = channels[descriptor];
  if (!channel) return not_open();
  if (mode >= 0) channel.buffering = mode;
  return channel.buffering;
};

// What the program is about to wait for may be an answer to its output.
const after_output = (failure, action) => {
  send(channels[1], 1);
  return attempt(failure, action);
};

const file_open = (path, flags, permissions) => after_output(-1, () => {
  const descriptor = fs.openSync(raw(path), flags, permissions);
  open_channel(descriptor, fs.fstatSync(descriptor).isFile() ? 0 : -1);
  return descriptor;
});

const io_close = descriptor => {
  const result = io_flush(descriptor);
  if (!channels[descriptor] || descriptor <= 2) return result;
  delete channels[descriptor];
  const failure = last_error, closing = attempt(-1, () => fs.closeSync(descriptor));
  last_error ||= failure;
  return result || closing;
};

// The owner of a channel is the ref that stands for it in the program.
let descriptors_expected = 1000;

const io_own = descriptor => {
  const owner = {value: descriptor};
  if (descriptor > descriptors_expected) gc_collect();
  if (channels[descriptor]) channels[descriptor].owner = new WeakRef(owner);
  return owner;
};

const keep_alive = () => 0;

let collector = null;

// A weak reference is strong until microtasks have run, and this context runs its own each time.
const gc_collect = () => {
  if (!node) return 0;
  const vm = node_module("vm");
  if (!collector) node_module("v8").setFlagsFromString("--expose-gc");
  collector ??= vm.createContext({}, {microtaskMode: "afterEvaluate"});
  vm.runInContext("gc", collector)();
  descriptors_expected = 1000;
  channels.forEach((channel, descriptor) => {
    const is_unreachable = channel.owner && !channel.owner.deref();
    if (is_unreachable) send(channel, descriptor);
    // One that cannot be written stays, so that the failure is reported at the end.
    if (is_unreachable && !channel.failure) io_close(descriptor);
    else descriptors_expected += 2;
  });
  return 0;
};

const read_buffer = new Uint8Array(65536);

const io_read = (descriptor, count) => {
  const channel = channels[descriptor];
  if (!channel) return not_open() && "";
  return after_output("", () => {
    const length = transfer(fs.readSync, descriptor, read_buffer, 0, count < 65536 ? count : 65536);
    channel.taken = (channel.taken ?? 0) + length;
    return Buffer.from(read_buffer.buffer, 0, length).toString("latin1");
  });
};

const io_read_once = io_read;

const io_seek = (descriptor, offset, origin) => io_flush(descriptor) || attempt(-1, () => {
  const {position, taken = 0} = channels[descriptor], status = fs.fstatSync(descriptor);
  if (!status.isFile()) throw {errno: 29};
  const target = offset + [0, position[0] < 0 ? taken : position[0], status.size][origin];
  if (target < 0) throw {errno: 22};
  if (origin !== 1 || offset !== 0) position[0] = target;
  return target;
});

// Node cannot ask whether a read would wait, so every descriptor counts as ready.
const io_poll = (requests, microseconds) => after_output([], () => {
  if (requests.length === 0 && microseconds > 0) pause(Number(microseconds) / 1000);
  return requests.filter((_, index) => index % 2).map(events => events & 5);
});

// Node gives signals only to an idle main thread, and aborts when that thread's heap is full. So
// the main thread only supervises, and the program runs in a worker, whose heap has the limit.
let supervisor = null;

const run_supervised = async (...units) => {
  await find_modules();
  const threads = node && node_module("worker_threads");
  supervisor = threads?.workerData?.gvm_supervisor;
  if (supervisor) node.argv = threads.workerData.argv;
  if (!threads?.isMainThread) return run_program(...units);
  const {port1, port2} = new threads.MessageChannel();
  const write_the_rest = () => {
    for (let each; each = threads.receiveMessageOnPort(port1);) {
      channels[each.message[0]] = channel_over(each.message[1]);
    }
    // Files come before pipes, which may block. We keep each lock, to stop the program's writes.
    for (let descriptor = channels.length - 1; descriptor > 0; descriptor--) {
      const channel = channels[descriptor];
      for (let tries = 0; channel && tries < (channel.position[0] < 0 ? 100 : 1e4); tries++) {
        if (Atomics.exchange(channel.counts, 1, 1)) pause(1);
        else write_held(channel, descriptor), tries = 1e4;
      }
    }
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    node.once(signal, () => (write_the_rest(), node.kill(node.pid, signal)));
  }
  // Were its standard streams joined to ours, Node would set those not to block.
  new threads.Worker(`"use strict"; (${program})()`, {
    eval: true, stdout: true, stderr: true, trackUnmanagedFds: false, transferList: [port2],
    workerData: {gvm_supervisor: port2, argv: node.argv},
    resourceLimits: {
      maxOldGenerationSizeMb: 32 + max_heap / 2 ** 20, codeRangeSizeMb: 128,
      maxYoungGenerationSizeMb: max_heap < 2 ** 30 ? 48 : 192,
    },
  }).on("exit", node.exit).on("error", error => {
    write_the_rest();
    if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    fs.writeSync(2, "error: out of memory: the heap is full\n");
    node.exit(3);
  });
};
