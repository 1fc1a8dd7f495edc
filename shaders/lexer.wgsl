// Finds the tokens of one piece of a batch of texts, with one thread for each chunk of bytes.
//
// Two scans run over a tree of chunks. The first gives each chunk the state in which it is entered:
// a mode, or IN_COMMENT + depth - 1. The second gives it the tally of all that precedes it. Above
// the root stands one more node, which carries both from piece to piece. A piece has a chunk of
// margin at each end, for looking around.
//
// Every loop has a small constant bound: Mesa silently stops a thread after 65,535 iterations.

struct Token {
    kind: u32, start: u32, length: u32, line: u32, column: u32,
    faults: u32, codepoint: u32, reserved: u32,
}

struct Counters {
    input_length: u32, token_count: u32,
    error_count: atomic<u32>, invalid_utf8_count: atomic<u32>,
    current_line: u32, current_column: u32, reserved: array<u32, 2>,
}

// What a stretch of bytes adds up to. Positions are in the batch, whose margin keeps 0 for "none".
struct Tally {
    tokens: u32, texts: u32, line_start: u32,
    // Since the start of the last text:
    text_start: u32, text_tokens: u32, text_lines: u32,
    // Since the start of the last token:
    token_start: u32, token_line_start: u32, token_lines: u32, effects: u32, characters: u32,
}

// Entered deeper than `dip`, a node never leaves the comment, and only adds `net` to its depth.
// For each other state, `exits` has its result. Once a text ends in it, all have the same result.
struct Node { tally: Tally, entry: u32, net: i32, dip: i32, ends_text: u32 }

// The nodes of one height, and where their tables lie in `exits`.
struct Row { first: u32, count: u32, table: u32, table_size: u32 }

struct Level { row: Row, children: Row, threads_per_node: u32, is_carry: u32, origin: u32 }

// WebGPU guarantees a shader no more storage buffers than these eight.
@group(0) @binding(0) var<storage> bytes: array<u32>;
@group(0) @binding(1) var<storage> automaton: Automaton;
@group(0) @binding(2) var<storage> codepoints: array<u32>;
@group(0) @binding(3) var<storage> symbols: array<u32>;
@group(0) @binding(4) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(5) var<storage, read_write> exits: array<u32>;
@group(0) @binding(6) var<storage, read_write> tokens: array<Token>;
@group(0) @binding(7) var<storage, read_write> counters: array<Counters>;
@group(0) @binding(8) var<uniform> level: Level;

const CHUNK_WORDS = CHUNK / 4u;

// ---- Symbols and steps

fn symbol_at(position: u32) -> u32 {
    return extractBits(symbols[position / 4u], position % 4u * 8u, 8u);
}

fn step_for(state: u32, symbol: u32) -> u32 {
    return automaton.STEPS[symbol * MODE_COUNT + min(state, IN_COMMENT)];
}

fn depth_change(taken: u32) -> i32 {
    return i32((taken & DEEPER) != 0u) - i32((taken & SHALLOWER) != 0u);
}

fn state_after(state: u32, taken: u32) -> u32 {
    let mode = taken & 0xFFu;
    return select(mode, state + u32(depth_change(taken)), min(state, mode) == IN_COMMENT);
}

fn state_after_four(entry: u32, packed: u32) -> u32 {
    var state = state_after(entry, step_for(entry, packed & 0xFFu));
    state = state_after(state, step_for(state, (packed >> 8u) & 0xFFu));
    state = state_after(state, step_for(state, (packed >> 16u) & 0xFFu));
    return state_after(state, step_for(state, packed >> 24u));
}

// ---- The scan of states

fn table_length(dip: i32, ends_text: u32) -> u32 {
    return select(IN_COMMENT + u32(dip), 1u, ends_text != 0u);
}

fn exit_of_child(child: u32, state: u32) -> u32 {
    let node = &nodes[level.children.first + child];
    let table = level.children.table + child * level.children.table_size;
    if (*node).ends_text != 0u {
        return exits[table];
    }
    if state >= IN_COMMENT + u32((*node).dip) {
        return state + u32((*node).net);
    }
    return exits[table + state];
}

fn children_end(node: u32) -> u32 {
    return min((node + 1u) * FAN_OUT, level.children.count);
}

fn describe(node: u32, net: i32, dip: i32, ends_text: u32) {
    nodes[level.row.first + node].net = net;
    nodes[level.row.first + node].dip = dip;
    nodes[level.row.first + node].ends_text = ends_text;
}

@compute @workgroup_size(THREADS)
fn summarise(@builtin(global_invocation_id) id: vec3<u32>) {
    let chunk = id.x;
    if chunk >= level.row.count {
        return;
    }
    let first = (chunk + 1u) * CHUNK_WORDS;
    var net = 0;
    var dip = 0;
    var ends_text = 0u;
    for (var index = 0u; index < CHUNK; index++) {
        let taken = step_for(IN_COMMENT, symbol_at(first * 4u + index));
        net += depth_change(taken);
        dip = max(dip, -net);
        ends_text |= taken & ENDS_TEXT;
    }
    describe(chunk, net, dip, ends_text);

    // Most runs soon fall in with the one that starts in code or the one that starts in a string.
    var guides: array<vec2<u32>, CHUNK_WORDS>;
    var guide = vec2(IN_PUNCTUATION, IN_STRING);
    for (var word = 0u; word < CHUNK_WORDS; word++) {
        let packed = symbols[first + word];
        guide = vec2(state_after_four(guide.x, packed), state_after_four(guide.y, packed));
        guides[word] = guide;
    }
    for (var entry = 0u; entry < table_length(dip, ends_text); entry++) {
        var state = entry;
        for (var word = 0u; word < CHUNK_WORDS; word++) {
            state = state_after_four(state, symbols[first + word]);
            let met = vec2(state) == guides[word];
            if any(met) {
                state = select(guide.y, guide.x, met.x);
                break;
            }
        }
        exits[level.row.table + chunk * level.row.table_size + entry] = state;
    }
}

// A node's table grows with the chunks it covers, and so does the number of threads that fill it.
@compute @workgroup_size(THREADS)
fn compose(@builtin(global_invocation_id) id: vec3<u32>) {
    let node = id.x / level.threads_per_node;
    let lane = id.x % level.threads_per_node;
    if node >= level.row.count {
        return;
    }
    var net = 0;
    var dip = 0;
    var ends_text = 0u;
    for (var child = node * FAN_OUT; child < children_end(node); child++) {
        let part = &nodes[level.children.first + child];
        dip = max(dip, (*part).dip - net);
        net += (*part).net;
        ends_text |= (*part).ends_text;
    }
    if lane == 0u {
        describe(node, net, dip, ends_text);
    }
    for (var entry = lane; entry < table_length(dip, ends_text); entry += level.threads_per_node) {
        var state = entry;
        for (var child = node * FAN_OUT; child < children_end(node); child++) {
            state = exit_of_child(child, state);
        }
        exits[level.row.table + node * level.row.table_size + entry] = state;
    }
}

@compute @workgroup_size(THREADS)
fn spread_states(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= level.row.count {
        return;
    }
    var state = nodes[level.row.first + id.x].entry;
    for (var child = id.x * FAN_OUT; child < children_end(id.x); child++) {
        nodes[level.children.first + child].entry = state;
        state = exit_of_child(child, state);
    }
    if level.is_carry != 0u {
        nodes[level.row.first].entry = state;
    }
}

// ---- Reserved words

// 0 if the text is no reserved word.
fn reserved_kind(start: u32, size: u32) -> u32 {
    if size >= WORD_BYTES {
        return 0u;
    }
    let at = start / 4u;
    let shift = vec3(start % 4u * 8u);
    let low = vec3(bytes[at], bytes[at + 1u], bytes[at + 2u]);
    let high = vec3(low.yz, bytes[at + 3u]);
    let whole = (low >> shift) | ((high << (vec3(31u) - shift)) << vec3(1u));
    let kept = vec3<u32>(clamp(vec3(i32(size)) - vec3(0, 4, 8), vec3(0), vec3(4))) * 4u;
    let text = whole & (((vec3(1u) << kept) << kept) - vec3(1u));
    let slot = 4u * (((text.x + (size << 28u)) * HASH_MULTIPLIER) >> HASH_SHIFT);
    let word = vec3(automaton.WORDS[slot], automaton.WORDS[slot + 1u], automaton.WORDS[slot + 2u]);
    return select(0u, automaton.WORDS[slot + 3u], all(text == word));
}

// Is the name that starts here both reserved and part of a qualified name?
fn is_reserved_part(start: u32, mode: u32) -> bool {
    for (var size = 1u; size < WORD_BYTES; size++) {
        let taken = step_for(mode, symbol_at(start + size));
        let qualifies = (taken & 0xFFu) == IN_QUALIFIER;
        if qualifies || (taken & FINISHES) != 0u {
            return (qualifies || mode != IN_NAME) && reserved_kind(start, size) > EQUALS;
        }
    }
    return false;
}

// ---- The scan of tallies

fn combine(left: Tally, right: Tally) -> Tally {
    var sum = right;
    sum.tokens += left.tokens;
    sum.texts += left.texts;
    sum.line_start = max(left.line_start, right.line_start);
    if right.texts == 0u {
        sum.text_start = left.text_start;
        sum.text_tokens += left.text_tokens;
        sum.text_lines += left.text_lines;
    }
    if right.token_start == 0u {
        sum.token_start = left.token_start;
        sum.token_line_start = left.token_line_start;
        sum.token_lines += left.token_lines;
        sum.effects |= left.effects;
        sum.characters += left.characters;
    } else {
        sum.token_line_start = max(left.line_start, right.token_line_start);
    }
    return sum;
}

fn tally_of_step(taken: u32, position: u32) -> Tally {
    let finished = u32((taken & FINISHES) != 0u);
    let lines = u32((taken & ENDS_LINE) != 0u);
    let texts = u32((taken & ENDS_TEXT) != 0u);
    let here = level.origin + position;
    var effects = taken;
    if (taken & STARTS_PART) != 0u && is_reserved_part(position, taken & 0xFFu) {
        effects |= RESERVED_PART << FAULT_SHIFT;
    }
    return Tally(
        finished, texts, (lines | texts) * (here + 1u),
        texts * (here + 1u), finished & ~texts, lines,
        select(0u, here, (taken & STARTS) != 0u), 0u, lines, effects, u32((taken & DENOTES) != 0u),
    );
}

@compute @workgroup_size(THREADS)
fn count(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= level.row.count {
        return;
    }
    var state = nodes[level.row.first + id.x].entry;
    var tally = Tally();
    for (var position = (id.x + 1u) * CHUNK; position < (id.x + 2u) * CHUNK; position++) {
        let taken = step_for(state, symbol_at(position));
        tally = combine(tally, tally_of_step(taken, position));
        state = state_after(state, taken);
    }
    nodes[level.row.first + id.x].tally = tally;
}

@compute @workgroup_size(THREADS)
fn add_tallies(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= level.row.count {
        return;
    }
    var tally = Tally();
    for (var child = id.x * FAN_OUT; child < children_end(id.x); child++) {
        tally = combine(tally, nodes[level.children.first + child].tally);
    }
    nodes[level.row.first + id.x].tally = tally;
}

// Replaces each child's own tally by that of all before it.
@compute @workgroup_size(THREADS)
fn spread_tallies(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= level.row.count {
        return;
    }
    var tally = nodes[level.row.first + id.x].tally;
    if level.is_carry != 0u {
        tally.tokens = 0u;  // Each piece fills `tokens` afresh.
    }
    for (var child = id.x * FAN_OUT; child < children_end(id.x); child++) {
        let own = nodes[level.children.first + child].tally;
        nodes[level.children.first + child].tally = tally;
        tally = combine(tally, own);
    }
    if level.is_carry != 0u {
        nodes[level.row.first].tally = tally;
    }
}

// ---- Output

fn write_token(tally: Tally, mode: u32, end: u32) {
    let size = end - tally.token_start;
    // A token that is short enough for its text to matter starts within the margin.
    let start = tally.token_start - level.origin;
    var token = Token(
        automaton.KINDS[mode], tally.token_start - max(tally.text_start, CHUNK), size,
        tally.text_lines - tally.token_lines + 1u,
        tally.token_start - max(tally.token_line_start, CHUNK) + 1u,
        automaton.FAULTS[mode] | ((tally.effects >> FAULT_SHIFT) & 0xFFu), 0u, 0u,
    );
    if (tally.effects & MAKES_CHAR) != 0u {
        token.kind = CHAR;
        token.faults |= select(0u, BAD_CHAR, tally.characters != 1u);
    } else if token.kind == ILLEGAL {
        token.codepoint = codepoints[start];
    } else {
        let word = reserved_kind(start, size);
        token.kind = select(word, token.kind, word == 0u);
    }
    if (token.faults & ~INVALID_UTF8) != 0u {
        atomicAdd(&counters[tally.texts].error_count, 1u);
    }
    tokens[tally.tokens] = token;
}

fn write_counters(tally: Tally, taken: u32, end: u32) {
    let text = &counters[tally.texts];
    (*text).input_length = end - max(tally.text_start, CHUNK);
    (*text).token_count = tally.text_tokens + u32((taken & FINISHES) != 0u);
    (*text).current_line = tally.text_lines + 1u;
    (*text).current_column = end - max(tally.line_start, CHUNK) + 1u;
}

// A token is written by the thread that sees it finish, so none walks the whole of a long one.
@compute @workgroup_size(THREADS)
fn emit(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= level.row.count {
        return;
    }
    var state = nodes[level.row.first + id.x].entry;
    var tally = nodes[level.row.first + id.x].tally;
    for (var position = (id.x + 1u) * CHUNK; position < (id.x + 2u) * CHUNK; position++) {
        let taken = step_for(state, symbol_at(position));
        if (taken & FINISHES) != 0u {
            write_token(tally, min(state, IN_COMMENT), level.origin + position);
        }
        if (taken & (INVALID_UTF8 << FAULT_SHIFT)) != 0u {
            atomicAdd(&counters[tally.texts].invalid_utf8_count, 1u);
        }
        if (taken & ENDS_TEXT) != 0u {
            write_counters(tally, taken, level.origin + position);
        }
        tally = combine(tally, tally_of_step(taken, position));
        state = state_after(state, taken);
    }
}
