// Files, the process and clocks, from Node. Elsewhere they fail with `nosys`.

const node = globalThis.process?.versions?.node ? globalThis.process : null;
let node_module = null;
let fs = null;

// With no `import` statement or top-level `await`, a program is a script as well as a module.
const find_modules = async () => {
  if (!node) return;
  const name = ["node", "module"].join(":"); // So that a bundler for browsers does not look for it.
  node_module = node.getBuiltinModule
    ?? (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)).createRequire("/");
  fs = node_module("fs");
};

let last_error = 0;
const os_error = () => last_error;
const os_error_message = number =>
  error_messages.match(`\\|${number} ([^|]*)`)?.[1] ?? "Unknown error";

const error_number = error => !node ? 38 : error.errno ? Math.abs(error.errno) : 22;

const attempt = (failure, action) => {
  last_error = 0;
  try {
    return action() ?? 0;
  } catch (error) {
    last_error = error_number(error);
    return failure;
  }
};

// A worker cannot change the process's directory, and a library should not. So we hold ours open,
// which on Linux gives it a name that outlasts any renaming.
const directory = {descriptor: -1, prefix: ""};
const raw = path => Buffer.from(/^[^/]/.test(path) ? directory.prefix + path : path, "latin1");

const from_unicode = text => bytes_freeze(new TextEncoder().encode(text));
const to_unicode = text =>
  new TextDecoder("utf-8", {ignoreBOM: true})
    .decode(Uint8Array.from(text, c => c.charCodeAt(0)));
const pause = milliseconds =>
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

const describe_status = (status, device_kind) => {
  const kind = {8: 0, 4: 1, 10: 2, 1: 4, 12: 5}[status.mode >> 12n] ?? device_kind;
  return [kind, ...[status.size, status.mtimeNs / 1000n, status.dev, status.ino].map(wrapped)];
};

const io_status = descriptor => attempt([], () =>
  describe_status(fs.fstatSync(descriptor, {bigint: true}),
    node_module("tty").isatty(descriptor) ? 3 : 6));

const file_status = (path, follow) => after_output([], () =>
  describe_status((follow ? fs.statSync : fs.lstatSync)(raw(path), {bigint: true}), 6));

const file_access = (path, mode) => attempt(-1, () => fs.accessSync(raw(path), mode));

const file_set_time = (path, microseconds) => attempt(-1, () => {
  // Node takes a negative number for "now", but not a string; and it rounds down.
  const time = String((Number(microseconds) + 0.5) / 1e6);
  fs.utimesSync(raw(path), time, time);
});

const file_remove = path => attempt(-1, () => fs.unlinkSync(raw(path)));
const file_rename = (old, path) => attempt(-1, () => fs.renameSync(raw(old), raw(path)));
const file_read_link = path => attempt("", () => fs.readlinkSync(raw(path), "latin1"));
const file_real_path = path => attempt("", () => fs.realpathSync.native(raw(path), "latin1"));
const directory_make = path => attempt(-1, () => fs.mkdirSync(raw(path)));
const directory_remove = path => attempt(-1, () => fs.rmdirSync(raw(path)));

const directory_change = path => attempt(-1, () => {
  fs.accessSync(raw(path && path + "/."));
  const real = fs.realpathSync.native(raw(path), "latin1");
  if (directory.descriptor >= 0) fs.closeSync(directory.descriptor);
  directory.descriptor = attempt(-1, () => fs.openSync(raw(real), "r"));
  const link = `/proc/${node.pid}/fd/${directory.descriptor}`;
  directory.prefix = (fs.existsSync(link) ? link : real) + "/";
});

const join_names = names => names.map(name => name + "\0").join("");
const directory_list = path => attempt("", () => join_names(fs.readdirSync(raw(path), "latin1")));

// Node has replaced each byte that was not UTF-8, but Linux still has the last `words` as given.
const given_bytes = (words, file) => {
  const text = join_names(words), decoded = from_unicode(text);
  if (!text.includes("\ufffd")) return decoded;
  return attempt(decoded, () => {
    const given = fs.readFileSync("/proc/self/" + file, "latin1").split("\0");
    return join_names(given.slice(-1 - words.length, -1));
  });
};

let environment = null;

const whole_environment = () =>
  environment ??=
    given_bytes(Object.entries(node?.env ?? {}).map(pair => pair.join("=")), "environ");

// How `gvm run` tells the program its name.
const name_setting = /(?<=^|\0)GVM_PROGRAM_NAME=([^\0]*\0)/;
const process_environment = () => whole_environment().replace(name_setting, "");

const process_command_line = () => {
  if (!node) return "";
  const name = name_setting.exec(whole_environment())?.[1] ?? from_unicode(node.argv[1] + "\0");
  return name + given_bytes(node.argv.slice(2), "cmdline");
};

const process_run = command => after_output(-1, () => {
  // Node passes only UTF-8, so an outer shell restores the bytes. It makes a signal a status too.
  const script = "unset GVM_PROGRAM_NAME; /bin/sh -c \"$(printf %b \"$0\")\"; exit";
  const folder = directory.prefix.replaceAll("'", "'\\''");
  if (folder) command = `cd -P '${folder}' || exit; ${command}`;
  const escaped = command.replace(/[\\\x80-\xff]/g, c => "\\0" + c.charCodeAt(0).toString(8));
  const child =
    node_module("child_process").spawnSync("/bin/sh", ["-c", script, escaped], {stdio: "inherit"});
  if (child.error) throw child.error;
  return child.status ?? 255;
});

const clock_read = which => {
  if (which === 0) return Math.floor((performance.timeOrigin + performance.now()) * 1000);
  if (which === 1 || (which === 2 && !node)) return Math.floor(performance.now() * 1000);
  return node?.cpuUsage()[["user", "system"][which - 2]] ?? 0;
};

const seconds_east = date => Math.round(-60 * date.getTimezoneOffset()) + 0;

const clock_zone = seconds => attempt([], () => {
  const date = new Date(Number(seconds) * 1000), east = seconds_east(date);
  if (east !== east) throw {errno: 75};
  const [winter, summer] = [0, 6].map(month => seconds_east(new Date(date.getFullYear(), month)));
  return [east, east > Math.min(winter, summer) ? 1 : 0];
});

const zone_names = new Map();

// JavaScript knows the abbreviations of American zones only, so on Node we ask `date`.
const clock_zone_name = seconds => attempt("", () => {
  const date = new Date(Number(seconds) * 1000);
  const key = [date.getFullYear(), seconds_east(date)] + "";
  if (node && !zone_names.has(key)) {
    const child = node_module("child_process").spawnSync("date", ["-d", "@" + seconds, "+%Z"]);
    zone_names.set(key, child.stdout?.toString("latin1").trim());
  }
  return zone_names.get(key)
    || new Intl.DateTimeFormat("en-US", {timeZoneName: "short"}).formatToParts(date).at(-1).value;
});
