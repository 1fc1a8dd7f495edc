/* What each operation of the low IR means in C. layout.h comes before this, and runtime/native
   defines the gvm_native_* functions. */

#if !defined(__OPTIMIZE__) && !defined(GVM_NO_TAIL_CYCLES)
#error "compile with -O2: tail calls must become jumps"
#endif

/* An ML program may recurse until its stack is full. */
#if defined(__clang__) || __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#endif

#define INLINE static inline __attribute__((always_inline, unused))
#define RARE static __attribute__((cold, noinline, unused))
#define SHARED __attribute__((visibility("hidden")))
#define LIKELY(test) __builtin_expect(!!(test), 1)
#define UNLIKELY(test) __builtin_expect(!!(test), 0)

typedef union { Value value; Word64 word64; double real; } Extra;

extern SHARED Allocation gvm_runtime; /* The start of a Runtime. */
extern SHARED Mutator gvm_mutator;

int gvm_native_main(int count, char **words, const Module *, const Module *, const Settings *);
void gvm_native_refill(size_t words);
Value gvm_native_system(Value (*primitive)(void *));
__attribute__((cold)) Value gvm_native_fail(void);
Value gvm_foreign_invoke(void *, const char *, int (*)(void *, void *, int64_t *, int64_t *), void *);
int64_t gvm_native_answer(const char *, const int64_t *, Value *closure, Value (*)(Value, Value));
void gvm_native_exchange(Value *variable, int64_t held), gvm_native_leave(void);
int gvm_native_refuse(int exception), gvm_native_return(void);
__attribute__((noreturn)) void gvm_native_finish(Value result);
__attribute__((noreturn, cold)) void gvm_native_uncaught(void);
__attribute__((cold)) void gvm_heap_barrier(void *heap, uint64_t slot, Value value);
__attribute__((pure, cold)) int gvm_native_equal(Value, Value);
__attribute__((pure)) Value gvm_native_string_compare(Value, Value), gvm_native_intinf_compare(Value, Value);

/* Only GCC can give a register to a variable for the whole program. */
#if defined(__clang__) || !(defined(__x86_64__) || defined(__aarch64__))
#define heap gvm_runtime.words
#define top gvm_runtime.top
#define roots gvm_mutator.roots
#define LEAVE(frame) (roots += (frame))
#define ENTER(frame) (roots -= (frame))
#define RESUME() ((void)0)
#define REENTER(call) (call)
#else
#ifdef __x86_64__
register Field *heap __asm__("r15");
register Index top __asm__("r14");
register Root *roots __asm__("r13");
#else
register Field *heap __asm__("x28");
register Index top __asm__("x27");
register Root *roots __asm__("x26");
#endif
#define LEAVE(frame) (gvm_runtime.top = top, gvm_mutator.roots = roots + (frame))
#define ENTER(frame) (heap = gvm_runtime.words, top = gvm_runtime.top)
#define RESUME() (ENTER(0), roots = gvm_mutator.roots)
/* For a callback, whose caller has its own uses for these registers. */
#define REENTER(call) ({ \
    Field *outer_heap = heap; Index outer_top = top; Root *outer_roots = roots; \
    RESUME(); \
    Value reply = (call); \
    LEAVE(0); \
    heap = outer_heap, top = outer_top, roots = outer_roots; \
    reply; \
})
#endif

extern SHARED Cell cells[];
extern SHARED Variable variables[];
extern SHARED Extra extra[]; /* Arguments past the sixth, and results past the first. */

#define ROOT(slot) roots[slot].value
#define CELL(index) cells[index].value
#define ARGUMENT(index) gvm_mutator.arguments[index]
#define set_cell(cell, value) (cell = (value), gvm_mutator.cells_changed = 1)
#define variable(index) variables[index].value
#define set_variable(value, index) (variable(index) = (value))
#define copy(value) (value)

/* Values. */

#define INT(number) ((Value)((uint64_t)(number) << 1))
#define BOOL(test) ((Value)(test) << 1)
#define RAISED ((Value)FAILED)
#define FORM(tag, size) (((Value)(tag) << TAG_SHIFT) | ((size) << SIZE_SHIFT) | HANDLE)
#define MAKE_HANDLE(index, form) ((Value)((uint64_t)(index) << 32 | (form)))
#define INDEX(handle) ((uint64_t)(handle) >> 32)
/* Native handles have no shape, so one shift gives the index times eight. */
#define ADDRESS(handle) ((unsigned char *)heap + ((uint64_t)(handle) >> 29))
#define HEADER(handle) ((Header *)ADDRESS(handle))[-1].value

#define int_of(value) ((Value)(value) >> 1)
#define integer_key(value) (value)
#define tag_key(block) INT((Value)(((uint32_t)(block) & TAG_MASK) >> TAG_SHIFT) - 1)
#define constructor(value) (is_small(value) ? (value) : tag_key(value))
#define has_constructor(value, number) (((value) & (TAG_MASK | HANDLE)) == FORM((number) + 1, 0))
#define is_small(value) (((value) & 1) == 0)
#define is_block(value) (((value) & 1) != 0)
#define is_handle(value) (((value) & 3) == 1)
#define is_zero(value) ((value) == 0)
#define not(value) ((value) == 0)
#define identical(a, b) ((a) == (b))
#define not_identical(a, b) ((a) != (b))

/* Exceptions. A function that passes one on returns RAISED. */

#define PENDING (gvm_mutator.exception != 0)
#define start_trace(place) (gvm_mutator.site = (place))
#define uncaught_exception() gvm_mutator.uncaught

INLINE Value throw(Value exception) { gvm_mutator.exception = exception; return RAISED; }
INLINE Value throw_here(int which, const char *place) { start_trace(place); return throw(CELL(which)); }
INLINE Value catch(void) { Value exception = gvm_mutator.exception; throw(0); return exception; }
RARE Value throw_builtin(int which, const char *place) { return throw_here(which, place); }
RARE __attribute__((noreturn)) void die(void) { LEAVE(0); gvm_native_uncaught(); }
RARE __attribute__((noreturn)) void die_of(int which, const char *place) { throw_builtin(which, place); die(); }
RARE Value raised_within(const char *place) { if (!gvm_mutator.site) start_trace(place); return RAISED; }

/* Calls. Clang jumps for certain only between functions of one type, so there they are padded. */

#if defined(__clang__) && __has_attribute(musttail)
#define JUMP(call) do { __attribute__((musttail)) return call; } while (0)
#define PADDING(...) , __VA_ARGS__
#else
#define JUMP(call) return call
#define PADDING(...)
#endif

/* An import may be variadic, and on x86-64 such a function must be told how many reals it has. */
#ifdef __x86_64__
#define OR_MORE , ...
#else
#define OR_MORE
#endif

#define ENTRY __attribute__((aligned(16))) /* So its address reads as an integer. */
#define APART __attribute__((noinline))
#define QUOTED(word) #word
#define PREFIXED(prefix, name) QUOTED(prefix) name
#define C_NAME(name) PREFIXED(__USER_LABEL_PREFIX__, name)
#define CODE(type, closure) ((type)field(closure, 0))
#define CODE_OR(type, closure, spread, adaptor) \
    (LIKELY(((closure) & TAG_MASK) == (CLOSURE_TAG + (spread)) << TAG_SHIFT) ? CODE(type, closure) : adaptor)

/* A caller that knew the result would return that constant, and so not jump. */
INLINE Value hidden(Value result) { __asm__("" : "+r"(result)); return result; }

#define OUTSIDE(call) ({ LEAVE(0); Value outcome = (call); ENTER(0); outcome; })
#define native(primitive) OUTSIDE(primitive(&gvm_runtime))
#define native_system(primitive) OUTSIDE(gvm_native_system(primitive))

/* Allocation. */

#define lacks_room(words) UNLIKELY(top + (words) > gvm_runtime.limit)
#define NEW(index) heap[top + (index)].value
#define NEW_HEADER ((Header *)heap)[top].value
#define clear_new(words) __builtin_memset(&NEW(0), 0, 8 * (words))
#define seal(words, form) (top += (words), MAKE_HANDLE(top - (words), form))
#define seal_large(count, tag) (NEW_HEADER = INT(count), top += 1, seal(count, FORM(tag, 0)))

RARE void refill(size_t words, int frame) { LEAVE(frame); gvm_native_refill(words); ENTER(frame); }

#define BYTES_HEADER(count) MAKE_HANDLE(count, RAW_HEADER)
#define box(bits, count, form) (NEW_HEADER = BYTES_HEADER(count), top++, NEW(0) = (Value)(bits), seal(1, form))
#define SEVERAL_FIELDS (SIZE_MASK & ~(1 << SIZE_SHIFT))
#define ref_new(value) (NEW(0) = (value), seal(1, REF))
#define string_of_char(code) box(int_of(code), 1, STRING)

INLINE Value wrap(Value value, int tag) {
    if ((value & (TAG_MASK | MUTABLE | RAW | 3)) == HANDLE && (value & SEVERAL_FIELDS)) return value | FORM(tag, 0);
    NEW(0) = value;
    return seal(1, FORM(tag, 1));
}

/* Reading and changing objects. */

/* Only a collector that hears overwrites needs a barrier on the store of a number. */
#ifndef GVM_OVERWRITES
#define GVM_OVERWRITES 0
#endif

#define field(block, index) ((Field *)ADDRESS(block))[index].value
#define unsafe_record_field(block, index) field(block, int_of(index))
#define ref_get(ref) field(ref, 0)
#define ref_set(ref, value) store(INDEX(ref), value)
#define ref_set_word(ref, value) (GVM_OVERWRITES ? ref_set(ref, value) : (void)(field(ref, 0) = (value)))
#define array_length(array) HEADER(array)
#define vector_length array_length
#define lacks_element(array, index) ((uint64_t)(index) >= (uint64_t)HEADER(array))
/* The index is twice its number already, which saves a shift. */
#define array_get(array, index) ((Field *)(ADDRESS(array) + 4 * (uint64_t)(index)))->value
#define vector_get array_get
#define array_set(array, index, value) store(INDEX(array) + int_of(index), value)
#define array_set_word(array, index, value) \
    (GVM_OVERWRITES ? array_set(array, index, value) : (void)(array_get(array, index) = (value)))
#define array_freeze(array) ((array) & ~(Value)MUTABLE)
#define bytes_freeze array_freeze
#define bytes_length(bytes) INT(INDEX(HEADER(bytes)))
#define string_length bytes_length
#define lacks_byte(bytes, index) ((uint64_t)int_of(index) >= INDEX(HEADER(bytes)))
#define bytes_get(bytes, index) INT(ADDRESS(bytes)[int_of(index)])
#define string_get bytes_get
#define bytes_set(bytes, index, value) (ADDRESS(bytes)[int_of(index)] = (unsigned char)int_of(value))

INLINE Value unwrap(Value block) {
    return (block & SIZE_MASK) == 1 << SIZE_SHIFT ? field(block, 0) : block & ~(Value)TAG_MASK;
}

INLINE void store(uint64_t slot, Value value) {
    int is_heard = is_handle(value) || (GVM_OVERWRITES && !gvm_runtime.heard_mask);
    if (UNLIKELY(is_heard && INDEX(value) - gvm_runtime.heard_start < gvm_runtime.heard_size
                 && slot - gvm_runtime.watched_start >= gvm_runtime.watched_size))
        gvm_heap_barrier(&gvm_runtime, slot, value);
    heap[slot].value = value;
}

/* The block is almost always still young, so that is tested first. */
INLINE void set_field(Value block, Value value, uint64_t index) {
    uint64_t slot = INDEX(block) + index;
    if (LIKELY(slot - gvm_runtime.watched_start < gvm_runtime.watched_size)) heap[slot].value = value;
    else store(slot, value);
}

#define set_field_at(block, value, index) set_field(block, value, int_of(index))

/* Comparison. None of these collects. */

/* Equal values agree in their low halves, and so do the first words that all objects have. */
INLINE int equal(Value a, Value b) {
    if ((uint32_t)a != (uint32_t)b) return 0;
    if (UNLIKELY(!is_handle(a))) return a == b;
    return (uint32_t)field(a, 0) == (uint32_t)field(b, 0) && (a == b || gvm_native_equal(a, b));
}

INLINE int string_equal(Value a, Value b) {
    if (field(a, 0) != field(b, 0) || HEADER(a) != HEADER(b)) return 0;
    return INDEX(HEADER(a)) <= sizeof(Value) || a == b || gvm_native_equal(a, b);
}

#define short_string_equal(a, bits, count) (U(field(a, 0)) == (bits) && HEADER(a) == BYTES_HEADER(int_of(count)))
#define intinf_compare(a, b) (LIKELY(is_small((a) | (b))) ? INT(((a) > (b)) - ((a) < (b))) : gvm_native_intinf_compare(a, b))

/* Padding is zero, so the first words order the strings unless they are the same. */
INLINE Value string_compare(Value a, Value b) {
    uint64_t left = __builtin_bswap64(field(a, 0)), right = __builtin_bswap64(field(b, 0));
    return left == right ? gvm_native_string_compare(a, b) : left < right ? INT(-1) : INT(1);
}

/* Integers. A value is twice its number. */

#define int_add_overflows(a, b, sum) __builtin_add_overflow((Value)(a), (Value)(b), sum)
#define int_sub_overflows(a, b, rest) __builtin_sub_overflow((Value)(a), (Value)(b), rest)
#define int_mul_overflows(a, b, product) __builtin_mul_overflow((Value)(a), int_of(b), product)
#define quotient_overflows(a, b) ((a) == INT64_MIN && (b) == INT(-1))
#define int_less(a, b) ((a) < (b))
#define int_less_equal(a, b) ((a) <= (b))
#define int_greater(a, b) ((a) > (b))
#define int_greater_equal(a, b) ((a) >= (b))
#define intinf_add_is_big(a, b, sum) (is_block((a) | (b)) || int_add_overflows(a, b, sum))
#define intinf_sub_is_big(a, b, rest) (is_block((a) | (b)) || int_sub_overflows(a, b, rest))
#define intinf_mul_is_big(a, b, product) (is_block((a) | (b)) || int_mul_overflows(a, b, product))

#define KNOWN_POSITIVE(b) (__builtin_constant_p(b) && (b) > 0)
#define KNOWN_POWER(b) (KNOWN_POSITIVE(b) && ((b) & ((b) - 1)) == 0)

INLINE int64_t floor_quotient(int64_t a, int64_t b) {
    if (KNOWN_POWER(b)) return a >> __builtin_ctzll(b);
    if (KNOWN_POSITIVE(b)) return LIKELY(a >= 0) ? (int64_t)((uint64_t)a / b) : ~(~a / b);
    return a / b - (UNLIKELY((a ^ b) < 0) && a % b != 0);
}

INLINE int64_t int_mod(int64_t a, int64_t b) {
    if (KNOWN_POWER(b)) return a & (b - 1);
    if (KNOWN_POSITIVE(b) && LIKELY(a >= 0)) return (int64_t)((uint64_t)a % b);
    int64_t rest = a % b;
    return UNLIKELY((a ^ b) < 0) && rest != 0 ? rest + b : rest;
}

#define int_div(a, b) INT(floor_quotient(a, b))
INLINE Value int_quot(Value a, Value b) { return INT(a / b); }
INLINE Value int_rem(Value a, Value b) { return a % b; }

/* Words. */

#define U(value) ((uint64_t)(value))
#define word_add(a, b) ((Value)(U(a) + U(b)))
#define word_sub(a, b) ((Value)(U(a) - U(b)))
#define word_mul(a, b) ((Value)(U(a) * (U(b) >> 1)))
#define word_and(a, b) ((a) & (b))
#define word_or(a, b) ((a) | (b))
#define word_xor(a, b) ((a) ^ (b))
#define word_less(a, b) (U(a) < U(b))

INLINE Value word_div(Value a, Value b) { return INT(U(a) / U(b)); }
INLINE Value word_mod(Value a, Value b) { return (Value)(U(a) % U(b)); }
INLINE int shift_of(Value amount) { return U(amount) < 126 ? (int)int_of(amount) : 63; }
INLINE Value word_shift_left(Value a, Value by) { return (Value)(U(a) << shift_of(by)); }
INLINE Value word_shift_right(Value a, Value by) { return INT(U(a) >> 1 >> shift_of(by)); }
INLINE Value word_shift_signed(Value a, Value by) { return (a >> shift_of(by)) & ~1; }

/* 64-bit integers. Unboxing is safe on any value, as it may come before the test of its type. */

#define box_word64(bits) box(bits, 8, STRING)
#define word64_add(a, b) ((a) + (b))
#define word64_sub(a, b) ((a) - (b))
#define word64_mul(a, b) ((a) * (b))
#define word64_and word_and
#define word64_or word_or
#define word64_xor word_xor
#define word64_less word_less
#define word64_equal identical
#define word64_from_word(word) (U(word) >> 1)
#define word64_from_int(number) U(int_of(number))
#define word64_to_word INT
#define int64_to_int INT
#define int64_less(a, b) ((int64_t)(a) < (int64_t)(b))
#define int64_quotient_overflows(a, b) ((a) == U(INT64_MIN) && (b) == U(-1))
#define exceeds_int(bits) (U(int_of(INT(bits))) != (bits))
#define SIGNED_OVERFLOWS(test, a, b, result) \
    ({ int64_t exact; int overflows = test((int64_t)(a), (int64_t)(b), &exact); *(result) = U(exact); overflows; })
#define int64_add_overflows(a, b, sum) SIGNED_OVERFLOWS(__builtin_add_overflow, a, b, sum)
#define int64_sub_overflows(a, b, rest) SIGNED_OVERFLOWS(__builtin_sub_overflow, a, b, rest)
#define int64_mul_overflows(a, b, product) SIGNED_OVERFLOWS(__builtin_mul_overflow, a, b, product)

INLINE Word64 unbox_word64(Value value) { return LIKELY(is_handle(value)) ? U(field(value, 0)) : 0; }
INLINE Word64 word64_div(Word64 a, Word64 b) { return a / b; }
INLINE Word64 word64_mod(Word64 a, Word64 b) { return a % b; }
INLINE Word64 word64_shift_left(Word64 a, Value by) { return U(by) < 128 ? a << int_of(by) : 0; }
INLINE Word64 word64_shift_right(Word64 a, Value by) { return U(by) < 128 ? a >> int_of(by) : 0; }
INLINE Word64 word64_shift_signed(Word64 a, Value by) { return U((int64_t)a >> shift_of(by)); }
INLINE Word64 int64_div(Word64 a, Word64 b) { return U(floor_quotient((int64_t)a, (int64_t)b)); }
INLINE Word64 int64_mod(Word64 a, Word64 b) { return b == U(-1) ? 0 : U(int_mod((int64_t)a, (int64_t)b)); }

/* Numbers packed in bytes, on a little-endian machine. */

#define lacks_packed(bytes, index, width) (U(int_of(index)) >= INDEX(HEADER(bytes)) / int_of(width))
#define packed_string_get packed_bytes_get

INLINE Word64 in_order(Word64 word, Value width, Value is_big) {
    return is_big ? __builtin_bswap64(word) >> (64 - 8 * int_of(width)) : word;
}

INLINE Word64 packed_bytes_get(Value bytes, Value index, Value width, Value is_big) {
    Word64 word = 0;
    __builtin_memcpy(&word, ADDRESS(bytes) + int_of(index) * int_of(width), int_of(width));
    return in_order(word, width, is_big);
}

INLINE void packed_bytes_set(Value bytes, Value index, Value width, Value is_big, Word64 word) {
    word = in_order(word, width, is_big);
    __builtin_memcpy(ADDRESS(bytes) + int_of(index) * int_of(width), &word, int_of(width));
}

/* Reals. */

#ifdef GVM_ROUNDS /* The rounding mode may change, so no operation may move. */
INLINE double here(double number) { __asm__ volatile("" : "+m"(number)); return number; }
INLINE double real_from_int(Value number) { __asm__ volatile("" : "+r"(number)); return here((double)int_of(number)); }
#define REAL_FUNCTION
#else
#define here(number) (number)
#define real_from_int(number) ((double)int_of(number))
#define REAL_FUNCTION __attribute__((const))
#endif

#define real_add(a, b) here(here(a) + (b))
#define real_sub(a, b) here(here(a) - (b))
#define real_mul(a, b) here(here(a) * (b))
#define real_div(a, b) here(here(a) / (b))
#define real_sqrt(a) here(__builtin_sqrt(here(a)))
#define real_negate(a) (-(a))
#define real_abs __builtin_fabs
#define real_less(a, b) ((a) < (b))
#define real_less_equal(a, b) ((a) <= (b))
#define real_equal(a, b) ((a) == (b))
#define is_nan(a) __builtin_isnan(a)
#define real_exceeds_int(a) (!((a) >= -0x1p62 && (a) < 0x1p62))
#define EXPONENT_SHIFT (U(EXPONENT_BIAS) << 59)

INLINE Word64 real_to_bits(double number) { return (Extra){.real = number}.word64; }
INLINE double real_from_bits(Word64 bits) { return (Extra){.word64 = bits}.real; }
INLINE Value real_trunc_int(double a) { return INT((int64_t)a); }
INLINE Value real_floor_int(double a) { return INT((int64_t)a - ((double)(int64_t)a > a)); }

INLINE double unbox_real(Value value) {
    if (UNLIKELY((value & 2) == 0)) return real_from_bits(unbox_word64(value));
    return real_from_bits((U(value) >> 4 | U(value) << 60) - EXPONENT_SHIFT);
}

INLINE Value box_real(double number) {
    uint64_t bits = real_to_bits(number) + EXPONENT_SHIFT;
    Value tagged = (Value)(bits << 4 | bits >> 60);
    return LIKELY((~tagged & 3) == 0) ? tagged : box(real_to_bits(number), 8, BOXED_REAL);
}

/* The recipe for the constants: a cell, a form, a length, and then any fields. */

#define MAKE_BLOCK(cell, tag, count) cell, FORM(tag, (count) > MAX_SMALL_SIZE ? 0 : (count)), count
#define MAKE_STRING(cell, count) cell, STRING, count
#define MAKE_REAL(cell, bits) cell, BOXED_REAL, (Value)(bits)
#define FROM_CELL(cell) MAKE_HANDLE(cell, 1)
#define NO_MORE (-1)
