// The layout of values and of the runtime's structures. `python -m gvm.primitives.generate` writes
// the marked parts from primitives/layout.py.

#include <stddef.h>
#include <stdint.h>

typedef int64_t Value;
typedef uint64_t Word64;

// Each kind of memory has a type of its own, so that a store to one leaves the others in registers.
typedef unsigned long long Index;
typedef struct { Value value; } Field;
typedef struct { Value value; } Header;
typedef struct { Value value; } Root;
typedef struct { Value value; } Cell;
typedef struct { Value value; } Variable;
typedef void (*UnitRunner)(int unit);

enum {
    // values: begin
    UNIT = 0,
    FALSE = 0,
    TRUE = 2,
    NIL = 2,
    HANDLE = 1,
    SIZE_SHIFT = 2,
    SIZE_MASK = 0xFC,
    RAW = 0x100,
    MUTABLE = 0x200,
    TAG_SHIFT = 10,
    TAG_MASK = 0xFFC00,
    SHAPE_SHIFT = 20,
    MAX_SHAPE = 0xFFF,
    MAX_SMALL_SIZE = 62,
    MAX_LENGTH = 0x7FFFFFFF,
    CLOSURE_TAG = 1008,
    VECTOR = HANDLE,
    ARRAY = HANDLE | MUTABLE,
    STRING = HANDLE | RAW,
    BYTES = HANDLE | RAW | MUTABLE,
    BOXED_REAL = HANDLE | RAW | (1 << TAG_SHIFT),
    REF = HANDLE | MUTABLE | (1 << SIZE_SHIFT),
    PAIR = HANDLE | (2 << SIZE_SHIFT),
    CONS = PAIR | (1 << TAG_SHIFT),
    RAW_HEADER = 0xFD,
    FORWARDED = 0x1FD,
    FAILED = 0x2FD,
    EXPONENT_BIAS = 7,
    // values: end
};

typedef struct {
    // allocation: begin
    Field* words;
    Index top;
    Index limit;
    Index watched_start;
    Index watched_size;
    Index heard_start;
    Index heard_size;
    Value heard_mask;
    // allocation: end
} Allocation;

typedef struct {
    // mutator: begin
    Root* roots;
    Value* arguments;
    Value exception;
    Value uncaught;
    const char* site;
    int cells_changed;
    Value deferred;
    // mutator: end
} Mutator;

typedef struct {
    // module: begin
    Cell* cells;
    size_t cell_count;
    Variable* variables;
    size_t variable_count;
    const Value* recipe;
    const char* bytes;
    UnitRunner run;
    // module: end
} Module;

typedef struct {
    // settings: begin
    const char* collector;
    const char* options;
    const char* log;
    uint64_t max_heap;
    uint64_t max_stack;
    int stress;
    int has_result;
    const void* plugin;
    // settings: end
} Settings;
