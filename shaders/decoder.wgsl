// Decodes and validates UTF-8, into one code point and one flag for each byte. Then reduces each
// byte and its look-ahead to a symbol of the lexer's automaton.
//
// A sequence is at most four bytes, so each byte's part in one shows from its neighbours. As in
// Python, the longest start of a sequence counts as one invalid sequence. CR and LF are left alone.

@group(0) @binding(0) var<storage> bytes: array<u32>;
@group(0) @binding(1) var<storage> ends: array<u32>;  // A bit for each zero byte that ends a text.
@group(0) @binding(2) var<storage> automaton: Automaton;
@group(0) @binding(3) var<storage, read_write> codepoints: array<u32>;
@group(0) @binding(4) var<storage, read_write> vflags: array<u32>;  // Four to a word.
@group(0) @binding(5) var<storage, read_write> symbols: array<u32>;  // Likewise.

// The values of `vflags`.
const FLAG_CONTINUATION = 0u;
const FLAG_VALID = 1u;
const FLAG_INVALID = 2u;
const FLAG_END = 3u;

const REPLACEMENT = 0xFFFDu;
const OPEN = 40u;
const CLOSE = 41u;
const ASTERISK = 42u;

struct Sequence { length: u32, flag: u32, codepoint: u32 }

fn sequence_at(position: u32) -> Sequence {
    let lead = byte_at(position);
    if lead < 0x80u {
        return Sequence(1u, FLAG_VALID, lead);
    }
    if lead < 0xC2u || lead > 0xF4u {
        return Sequence(1u, FLAG_INVALID, REPLACEMENT);
    }
    let size = 2u + u32(lead >= 0xE0u) + u32(lead >= 0xF0u);
    // The second byte's range rules out overlong forms, surrogates and values past U+10FFFF.
    var low = select(select(0x80u, 0x90u, lead == 0xF0u), 0xA0u, lead == 0xE0u);
    var high = select(select(0xBFu, 0x8Fu, lead == 0xF4u), 0x9Fu, lead == 0xEDu);
    var value = lead & (0x7Fu >> size);
    for (var index = 1u; index < size; index++) {
        let byte = byte_at(position + index);
        if byte < low || byte > high {
            return Sequence(index, FLAG_INVALID, REPLACEMENT);
        }
        value = (value << 6u) | (byte & 0x3Fu);
        low = 0x80u;
        high = 0xBFu;
    }
    return Sequence(size, FLAG_VALID, value);
}

fn decoded(position: u32) -> Sequence {
    if ((ends[position / 32u] >> (position % 32u)) & 1u) != 0u {
        return Sequence(1u, FLAG_END, 0u);
    }
    if (byte_at(position) & 0xC0u) == 0x80u {
        for (var back = 1u; back <= min(3u, position); back++) {
            if sequence_at(position - back).length > back {
                return Sequence(1u, FLAG_CONTINUATION, 0u);
            }
        }
    }
    return sequence_at(position);
}

// One thread for four bytes.
@compute @workgroup_size(THREADS)
fn decode(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= arrayLength(&bytes) {
        return;
    }
    var flags = 0u;
    for (var position = id.x * 4u; position < id.x * 4u + 4u; position++) {
        let found = decoded(position);
        codepoints[position] = found.codepoint;
        flags |= found.flag << (position % 4u * 8u);
    }
    vflags[id.x] = flags;
}

fn input_at(position: u32) -> u32 {
    let byte = byte_at(position);
    switch extractBits(vflags[position / 4u], position % 4u * 8u, 8u) {
        case FLAG_CONTINUATION: { return CONTINUATION; }
        case FLAG_INVALID: { return MALFORMED; }
        case FLAG_END: { return END; }
        default: {}
    }
    if byte == CLOSE && byte_at(position - 1u) == ASTERISK && byte_at(position - 2u) != OPEN {
        return CLOSER;
    }
    return byte;
}

// One thread for four bytes.
@compute @workgroup_size(THREADS)
fn classify(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x == 0u || id.x + 1u >= arrayLength(&bytes) {
        return;
    }
    var packed = 0u;
    var second = automaton.CLASSES[byte_at(id.x * 4u + 1u)];
    for (var index = 0u; index < 4u; index++) {
        let position = id.x * 4u + index;
        let third = automaton.CLASSES[byte_at(position + 2u)];
        let outlook = automaton.OUTLOOKS[second * CLASS_COUNT + third];
        let here = automaton.CLASSES[input_at(position)];
        packed |= automaton.SYMBOLS[here * OUTLOOK_COUNT + outlook] << (index * 8u);
        second = third;
    }
    symbols[id.x] = packed;
}
