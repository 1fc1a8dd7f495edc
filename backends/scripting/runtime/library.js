// Converts values for `--library`. A type is a pair of functions: `give` makes the host's value
// from SML's, and `take` makes SML's from the host's, or throws a TypeError.

const expect = (holds, what, given) => {
  if (holds) return given;
  const kind = typeof given;
  throw new TypeError(
    `expected ${what}, got ${kind}${kind === "object" ? "" : " " + String(given)}`);
};

const big_from_host = (value, least, greatest) => {
  const is_integer = typeof value === "bigint" || Number.isInteger(value);
  const what = least === void 0 ? "an integer" : `an integer from ${least} to ${greatest}`;
  return BigInt(expect(is_integer && !(value < least || value > greatest), what, value));
};

const integer_type = (least, greatest) => ({
  give: n => n === 0 ? 0 : n,
  take: value => Number.isSafeInteger(value) && value >= least && value <= greatest
    ? value : narrowed(big_from_host(value, least, greatest)),
});

const word_type = {
  give: n => narrowed(unsigned(n)),
  take: value => wrapped(big_from_host(value, 0n, 2n ** 63n - 1n)),
};

const intinf_type = {give: BigInt, take: value => narrowed(big_from_host(value))};
const word64_type = {give: BigInt, take: value => big_from_host(value, 0n, 2n ** 64n - 1n)};

const int64_type = {
  give: signed_of,
  take: value => word64_of(big_from_host(value, -(2n ** 63n), 2n ** 63n - 1n)),
};

const real_type =
  {give: unchanged, take: value => expect(typeof value === "number", "a number", value)};

const string_type = {
  give: text => to_unicode(text_of(text)),
  take: value => from_unicode(expect(typeof value === "string", "a string", value)),
};

const char_type = {
  give: code => String.fromCharCode(code),
  take: value =>
    expect(typeof value === "string" && /^[\0-\xff]$/.test(value), "one byte", value).charCodeAt(0),
};

const bool_type = {
  give: truth => truth === 1,
  take: value => expect(typeof value === "boolean", "a boolean", value) ? 1 : 0,
};

const unit_type = {is_spread: true, give: () => {}, take: () => 0};

// The host's value is hidden in a ref, unless `=` should look at its contents.
const variable_type = {
  give: value => typeof value === "object" ? value.value : value,
  take: value => value === void 0 || typeof value === "object" ? {value} : value,
};

const opaque_type = name => {
  const contents = new WeakMap();
  return {
    give: value => {
      const handle = Object.freeze({type: name});
      contents.set(handle, value);
      return handle;
    },
    take: value => contents.get(expect(contents.has(value), "a value of type " + name, value)),
  };
};

// A value that SML made converts its argument when that is first read, and passes back uncopied.
const data_type = (name, tags) => {
  const contents = new WeakMap(), constants = tags.map(constant_case), is_sole = tags.length === 1;
  const type = {
    give: data => {
      const index = is_sole ? 0 : typeof data === "object" ? data.t - 1 : data;
      const argument = type.arguments[index];
      if (!argument) return constants[index];
      let value;
      const given = Object.freeze({
        tag: tags[index],
        get value() { return value ??= argument.give(is_sole ? data : unwrapped(data)); },
      });
      contents.set(given, data);
      return given;
    },
    take: value => {
      if (contents.has(value)) return contents.get(value);
      const index = tags.indexOf(value?.tag), argument = type.arguments[index];
      expect(index >= 0, "a value of type " + name, value);
      if (!argument) return index;
      const taken = argument.take(value.value);
      return is_sole ? taken : wrapped_as(index + 1, taken);
    },
  };
  return type;
};

const complete = (type, converters) => type.arguments = converters;
const unwrapped = block => block.b === void 0 ? block.a : retag(block, 0);
const wrapped_as = (t, a) => a.t === 0 ? retag(a, t) : {t, a};
const constant_case = tag => Object.freeze({tag});
const applied_case = tag => value => ({tag, value});
const tuple_case = tag => (...value) => ({tag, value});

// Both sides share a typed array. No other array may reach the host, which could store anything.
const array_type = (name, item, Typed) => {
  const contents = new WeakMap();
  return {
    give: array => {
      if (!Array.isArray(array)) return array;
      const handle = Object.freeze({
        type: name,
        length: array.length,
        *[Symbol.iterator]() { for (const each of array) yield item.give(each); },
      });
      contents.set(handle, array);
      return handle;
    },
    take: value => Typed && value instanceof Typed ? value
      : contents.get(expect(contents.has(value), "a value of type " + name, value)),
  };
};

const bytes_type =
  {give: unchanged, take: value => expect(value instanceof Uint8Array, "a Uint8Array", value)};

const byte_vector_type = {
  give: vector => {
    const text = text_of(vector), bytes = new Uint8Array(text.length);
    unsafe_string_copy(text, 0, text.length, bytes, 0);
    return bytes;
  },
  take: value => bytes_freeze(bytes_type.take(value)),
};

const record_type = (labels, fields) => ({
  give: record => Object.fromEntries(labels.map((label, index) =>
    [label, fields[index].give(record[field_key(index)])])),
  take: value => {
    expect(typeof value === "object" && value !== null, "an object", value);
    const record = {t: labels.length >= 2 && labels.length <= 62 ? 0 : -1};
    labels.forEach((label, index) =>
      { record[field_key(index)] = fields[index].take(value[label]); });
    return record;
  },
});

const tuple_type = fields => ({
  is_spread: true,
  give: record => fields.map((field, index) => field.give(record[field_key(index)])),
  take: record_type([...fields.keys()], fields).take,
});

const items_from_host = (value, item) =>
  Array.from(expect(is_sequence(value), "an array", value), each => item.take(each));

const is_sequence = value => Array.isArray(value) || ArrayBuffer.isView(value) && "length" in value;

const list_type = item => ({
  give: list => {
    const items = [];
    for (; list !== 1; list = list.b) items.push(item.give(list.a));
    return items;
  },
  take: value => items_from_host(value, item).reduceRight((b, a) => ({t: 1, a, b}), 1),
});

const vector_type = item => ({
  give: vector => vector.map(each => item.give(each)),
  take: value => array_freeze(items_from_host(value, item)),
});

const option_type = item => ({
  give: option => option === 0 ? void 0 : item.give(unwrapped(option)),
  take: value => value === void 0 || value === null ? 0 : wrapped_as(2, item.take(value)),
});

// The converters of exceptions' arguments: by their description, and for exported ones by name.
const described = new Map();
const exported = new Map();
const describe = (description, type) => described.set(description, type);

const exception_class = (packet, type) => {
  if (!exported.has(packet.a)) exported.set(packet.a, {type, Class: class extends Error {}});
  return exported.get(packet.a).Class;
};

const brief = value => {
  let left = 60;
  return JSON.stringify(value, (key, part) => --left < 0 ? left < -3 ? void 0 : "..."
    : typeof part === "bigint" ? String(part) : part?.length > 60 ? part.slice?.(0, 60) : part);
};

const error_from = packet => {
  const name = packet.a, message = to_unicode(describe_thrown(library_reporter));
  const {type, Class} = exported.get(name) ?? {type: described.get(name.b), Class: Error};
  const value = type ? type.give(packet.b) : void 0;
  const is_bare = value !== void 0 && message === "uncaught exception " + name.a;
  const error = new Class(is_bare ? `${message} ${brief(value) ?? "..."}` : message);
  return Object.assign(error, {tag: name.a, value});
};

const flush_channels = () => channels.forEach(send);

const result_or_error = result => {
  flush_channels();
  if (result === void 0) throw error_from(thrown);
  return result;
};

const function_type = (parameter, result) => ({
  give: closure => (...values) => {
    const argument = parameter.take(parameter.is_spread ? values : values[0]);
    return result.give(result_or_error(run(closure.code, closure, argument)));
  },
  take: callback => {
    expect(typeof callback === "function", "a function", callback);
    return {code: (depth, closure, a, b) => {
      const argument = parameter.give(b === void 0 ? a : {t: 0, a, b});
      return result.take(parameter.is_spread ? callback(...argument ?? []) : callback(argument));
    }};
  },
});

const modules_found = await find_modules().then(open_standard_channels).then(() => true);
const load_library = (main, prepared) => modules_found && result_or_error(run(main));
