// Values, exceptions, sequences and the stack.
//
//   record of 2 to 62 fields   {t: 0, a, b, ...}; any other record has the tag -1
//   constructor                {t: tag, a, ...}, or an integer
//   closure                    {code, a, ...}
//   ref                        {value}
//   array, vector              an Array; a vector has `frozen`
//   string, bytes              a string of code units below 256; a Uint8Array

let thrown = null;
let raised_at = false;
let uncaught = null;

const BindName = {t: 1, a: "Bind", b: ""};
const MatchName = {t: 1, a: "Match", b: ""};
const OverflowName = {t: 1, a: "Overflow", b: ""};
const DivName = {t: 1, a: "Div", b: ""};
const SubscriptName = {t: 1, a: "Subscript", b: ""};
const SizeName = {t: 1, a: "Size", b: ""};
const DomainName = {t: 1, a: "Domain", b: ""};

const raise = (name, place) => { thrown = {t: 1, a: name, b: 0}, raised_at = place; };
const blame = place => { raised_at ||= place; };
const overflow = place => raise(OverflowName, place);
const division_by_zero = place => raise(DivName, place);
const subscript = place => raise(SubscriptName, place);
const too_long = place => raise(SizeName, place);
const not_a_number = place => raise(DomainName, place);

const retag = (x, t) => {
  if (x.c === void 0) return {t, a: x.a, b: x.b};
  if (x.d === void 0) return {t, a: x.a, b: x.b, c: x.c};
  if (x.e === void 0) return {t, a: x.a, b: x.b, c: x.c, d: x.d};
  if (x.f === void 0) return {t, a: x.a, b: x.b, c: x.c, d: x.d, e: x.e};
  return {...x, t};
};

const field_key = index => index < 8 ? "abcdefgh"[index] : "a" + index;
const unsafe_record_field = (record, index) => record[field_key(index)];

// Pairs that lie too deep to compare by recursion.
const postponed = [];

const equal = (a, b) => {
  let is_equal = equal_at(0, a, b);
  while (postponed.length > 0) {
    a = postponed.pop(), b = postponed.pop();
    is_equal &&= equal_at(0, a, b);
  }
  return is_equal;
};

const equal_at = (depth, a, b) => {
  while (a !== b) {
    if (typeof a !== "object" || typeof b !== "object") {
      return has_writable_strings && text_of(a) === text_of(b);
    }
    if (depth > 100) return postponed.push(a, b) > 0;
    if (a.t !== b.t) return false;
    if (a.t === void 0 || a.e !== void 0) return equal_items(depth + 1, a, b);
    let x = a.a, y = b.a;
    if (a.b !== void 0) {
      if (x !== y && !equal_at(depth + 1, x, y)) return false;
      x = a.b, y = b.b;
      if (a.c !== void 0) {
        if (x !== y && !equal_at(depth + 1, x, y)) return false;
        if (a.d !== b.d && !equal_at(depth + 1, a.d, b.d)) return false;
        x = a.c, y = b.c;
      }
    }
    a = x, b = y;
  }
  return true;
};

const equal_items = (depth, a, b) => {
  if (a.t === void 0) {
    return a.frozen === true && a.length === b.length
      && a.every((item, index) => equal_at(depth, item, b[index]));
  }
  for (const key in a) if (!equal_at(depth, a[key], b[key])) return false;
  return true;
};

const alike = (a, b) => alike_at(3, a, b) ? 1 : 0;

const alike_at = (depth, a, b) => Object.is(a, b)
  || depth > 0 && a.t === 0 && b.t === 0
     && Object.keys(a).every(key => b[key] !== void 0 && alike_at(depth - 1, a[key], b[key]));

const is_length = length => length >= 0 && length <= 2147483647;

const array_new = (length, item) => {
  if (!is_length(length)) return too_long();
  if (length * 8 > max_heap) throw new RangeError("the heap is full");
  if (length > 100000000) throw new RangeError("the array is too long");
  // Asked for a longer one at once, V8 would make a hash table.
  const array = new Array(length < 32000000 ? length : 32000000);
  for (let index = 0; index < length; index++) array[index] = item;
  return array;
};

const bytes_new = (length, item) =>
  is_length(length) ? new Uint8Array(length).fill(item) : too_long();

const array_freeze = array => {
  array.frozen = true;
  return array;
};

const bytes_freeze = bytes => {
  let text = "";
  if (bytes.length < 12) {
    for (let index = 0; index < bytes.length; index++) text += String.fromCharCode(bytes[index]);
    return text;
  }
  if (bytes.length <= 4096) return String.fromCharCode.apply(null, bytes);
  for (let start = 0; start < bytes.length; start += 4096) {
    text += String.fromCharCode.apply(null, bytes.slice(start, start + 4096));
  }
  return text;
};

const unsafe_array_copy = (source, start, count, target, at) => {
  if (at < start) {
    for (let index = 0; index < count; index++) target[at + index] = source[start + index];
  } else {
    for (let index = count - 1; index >= 0; index--) target[at + index] = source[start + index];
  }
  return 0;
};

const unsafe_vector_copy = unsafe_array_copy;

const unsafe_bytes_copy = (source, start, count, target, at) => {
  if (count > 64) target.set(source.subarray(start, start + count), at);
  else unsafe_array_copy(source, start, count, target, at);
  return 0;
};

const unsafe_string_copy = (text, start, count, target, at) => {
  for (let index = 0; index < count; index++) target[at + index] = text.charCodeAt(start + index);
  return 0;
};

const unsafe_string_new = length =>
  is_length(length) ? array_freeze(new Uint8Array(length)) : too_long();
const unchanged = value => value;
const text_of = text => text instanceof Uint8Array ? bytes_freeze(text) : text;

// V8 makes a substring of 13 bytes or more a view, which keeps the whole. A joined one is copied.
const unsafe_substring = (text, start, count) => count < 13 ? text.substring(start, start + count)
  : (" " + text.substring(start, start + count)).substring(1);

const unsafe_string_find = (text, start, stop, wanted) =>
  start > stop ? -1 : text.substring(0, stop).indexOf(wanted, start);

const string_concat = list => {
  let length = 0, text = "";
  for (let rest = list; rest !== 1; rest = rest.b) length += rest.a.length;
  if (!is_length(length)) return too_long();
  for (; list !== 1; list = list.b) text += text_of(list.a);
  return text;
};

const string_implode = list => {
  const codes = [];
  for (; list !== 1; list = list.b) codes.push(list.a);
  return bytes_freeze(codes);
};

const string_compare = (a, b) => a === b ? 0 : a < b ? -1 : 1;

// When the stack is nearly full, the call about to start is put in `suspended`, and each function
// that waits for it adds a frame to `saved` as it returns:
// [its resuming copy, call number, variables...].
const stack_words = 24000;
let suspended = null;
const saved = [];
const suspend = call => { suspended = call; };
const save = frame => { saved.push(frame); };

// Only live variables are saved, so an unwinding lets go of all that a lazy stream has passed.
let forcings = 0;
const forced = () => (forcings = forcings + 1 & 0x1FFFF) ? 0 : suspend([() => 0]);

const run = (...call) => {
  const frames = [];
  let result;
  for (suspended = call; suspended !== null || frames.length > 0;) {
    if (suspended === null) {
      const frame = frames.pop();
      result = frame[0](stack_words, frame[1], result, frame);
    } else {
      while (saved.length > 0) frames.push(saved.pop());
      call = suspended, suspended = result = null;
      if (frames.length * 128 > max_stack)
        throw new RangeError("stack overflow: the stack is full");
      const code = call[0];
      call[0] = stack_words;
      result = code(...call);
    }
    call = null;
  }
  return result;
};

const describe_thrown = reporter => {
  uncaught = thrown;
  return "uncaught exception " + (run(reporter) ?? uncaught.a.a);
};

const run_program = async (main, finish, reporter, has_result) => {
  await find_modules();
  open_standard_channels();
  try {
    const result = run(main), place = raised_at;
    const failure = result === void 0 && describe_thrown(reporter);
    if (!failure && has_result) io_write(1, result + "\n");
    const last = run(finish) === void 0 && describe_thrown(reporter);
    if (failure) report(failure, place);
    if (last) report(last);
    finish_process(failure || last ? 1 : 0);
  } catch (error) {
    if (error === "exit") return;
    if (!(error instanceof RangeError)) throw error;
    report(error.message.replace(/^(?!stack)/, "out of memory: "));
    finish_process(3);
  }
};

const gc_statistic = () => 0;
