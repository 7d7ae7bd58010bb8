// What the code for a circuit stands on. LANES is defined before it.
#include <stddef.h>
#include <stdint.h>

#include <utility>
#if defined(__AVX2__)
#include <immintrin.h>
#endif

// A bit that all lanes share, as all ones or all zeros.
typedef uint32_t S;
// A bit of every lane. Lane n is bit n % 32 of element n / 32.
typedef uint32_t V __attribute__((vector_size(LANES / 8)));
typedef uint64_t Wide __attribute__((vector_size(LANES / 8)));
#define ELEMENTS (LANES / 32)
#define STATE \
    V *__restrict v, S *__restrict s, void *const *__restrict m, bool *__restrict passed, const bool *__restrict stale, \
        bool *__restrict next_stale
// A cycle's code is too long for the instruction cache, so a jump costs as much as a dozen gates. Most tests fail, and
// this lays the code out so that those do not jump.
#define SELDOM(condition) __builtin_expect(!!(condition), 0)
#define INLINE static inline __attribute__((always_inline))
#define APART static __attribute__((noinline))
#define UNROLLED _Pragma("GCC unroll 128")

INLINE V all(S bit) { return V{} + bit; }

// Whether a bit is set in any lane.
INLINE bool any(V bits) {
#if LANES == 512 && defined(__AVX512F__)
    return _mm512_test_epi32_mask((__m512i)bits, (__m512i)bits);
#elif LANES == 256 && defined(__AVX2__)
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
#elif LANES == 128 && defined(__AVX2__)
    return !_mm_testz_si128((__m128i)bits, (__m128i)bits);
#else
    uint64_t found = 0;
    UNROLLED for (int element = 0; element < LANES / 64; ++element) found |= ((Wide)bits)[element];
    return found;
#endif
}

// Any function of three inputs in one instruction. `a` is the highest bit of a row's number in the table.
#if defined(__AVX512VL__)
#if LANES == 512
#define GATE(table, a, b, c) (V) _mm512_ternarylogic_epi32((__m512i)(a), (__m512i)(b), (__m512i)(c), table)
#elif LANES == 256
#define GATE(table, a, b, c) (V) _mm256_ternarylogic_epi32((__m256i)(a), (__m256i)(b), (__m256i)(c), table)
#else
#define GATE(table, a, b, c) (V) _mm_ternarylogic_epi32((__m128i)(a), (__m128i)(b), (__m128i)(c), table)
#endif
INLINE V choose(V first, V a, V b) { return GATE(0xca, first, a, b); }
INLINE V parity(V a, V b, V c) { return GATE(0x96, a, b, c); }
INLINE V majority(V a, V b, V c) { return GATE(0xe8, a, b, c); }
#else
INLINE V choose(V first, V a, V b) { return ((a ^ b) & first) ^ b; }
INLINE V parity(V a, V b, V c) { return a ^ b ^ c; }
INLINE V majority(V a, V b, V c) { return choose(a ^ b, c, b); }
#endif

// A number for each lane. Within each 128 lanes, lane n has the column n / 8 % 4 of the row n % 8 + n / 32 * 8, as the
// transposition leaves it. Memories of words keep their lanes in the same order.
static constexpr struct Places {
    uint16_t of[LANES] = {};
    constexpr Places() {
        for (int n = 0; n < LANES; ++n) of[n] = (n % 8 + n / 32 % 4 * 8) * ELEMENTS + n / 128 * 4 + n / 8 % 4;
    }
} PLACES;
union Numbers {
    V rows[32];
    uint32_t at[LANES];
};

// One of the three exchanges that transpose 8 by 8 bits within each byte.
template <int SPAN>
INLINE void exchange(V& a, V& b) {
    const V moving = (a >> SPAN ^ b) & all(0xffffffffu / ((1u << SPAN) + 1));
    a ^= moving << SPAN, b ^= moving;
}

// All three. It reads so many rows of eight, takes the rest as zeros, and writes so many.
template <int READ, int WRITTEN>
INLINE void exchange_bits(const V* from, V* to) {
    V rows[8];
    UNROLLED for (int row = 0; row < 8; ++row) rows[row] = row < READ ? from[row] : V{};
    UNROLLED for (int row = 0; row < 8; row += 2) exchange<1>(rows[row], rows[row + 1]);
    UNROLLED for (int row = 0; row < 4; ++row) exchange<2>(rows[row + (row & 2)], rows[row + (row & 2) + 2]);
    UNROLLED for (int row = 0; row < 4; ++row) exchange<4>(rows[row], rows[row + 4]);
    UNROLLED for (int row = 0; row < WRITTEN; ++row) to[row] = rows[row];
}

// Takes parts in turn from `a` and `b`, within each 16 bytes: from their lower halves, or their upper ones.
template <class Part, bool IS_UPPER, size_t... AT>
INLINE V interleave(V a, V b, std::index_sequence<AT...>) {
    typedef Part Parts __attribute__((vector_size(LANES / 8)));
    constexpr size_t BLOCK = 16 / sizeof(Part);
#define SOURCE (AT / BLOCK * BLOCK + AT % BLOCK / 2 + IS_UPPER * BLOCK / 2 + AT % 2 * sizeof...(AT))...
#ifdef __clang__
    return (V)__builtin_shufflevector((Parts)a, (Parts)b, SOURCE);
#else
    return (V)__builtin_shuffle((Parts)a, (Parts)b, Parts{SOURCE});
#endif
}

template <class Part>
INLINE void interleave(V& a, V& b) {
    constexpr std::make_index_sequence<LANES / 8 / sizeof(Part)> parts;
    const V lower = interleave<Part, false>(a, b, parts);
    b = interleave<Part, true>(a, b, parts), a = lower;
}

// Every eighth row has one byte of the same lanes' numbers. This joins so many BYTES of each into whole numbers.
template <int BYTES>
APART void join_bytes(V* rows) {
    for (const V* end = rows + 8; rows != end; ++rows) {
        V a = rows[0], b = BYTES > 1 ? rows[8] : V{}, c = BYTES > 2 ? rows[16] : V{}, d = BYTES > 3 ? rows[24] : V{};
        interleave<uint8_t>(a, b), interleave<uint8_t>(c, d), interleave<uint16_t>(a, c), interleave<uint16_t>(b, d);
        rows[0] = a, rows[8] = c, rows[16] = b, rows[24] = d;
    }
}

// The opposite.
template <int BYTES>
APART void split_bytes(V* rows) {
    for (const V* end = rows + 8; rows != end; ++rows) {
        V a = rows[0], b = rows[8], c = rows[16], d = rows[24];
        UNROLLED for (int round = 0; round < 3; ++round) interleave<uint8_t>(a, b), interleave<uint8_t>(c, d);
        interleave<uint64_t>(a, c), interleave<uint64_t>(b, d);
        const V bytes[] = {a, c, b, d};
        UNROLLED for (int byte = 0; byte < BYTES; ++byte) rows[8 * byte] = bytes[byte];
    }
}

APART void exchange_groups(const V* from, V* to, int groups) {
    for (int row = 0; row < 8 * groups; row += 8) exchange_bits<8, 8>(from + row, to + row);
}

template <int BITS>
APART void to_numbers(const V* __restrict bits, Numbers* __restrict numbers) {
    if (BITS >= 8) exchange_groups(bits, numbers->rows, BITS / 8);
    if (BITS % 8) exchange_bits<BITS % 8, 8>(bits + BITS / 8 * 8, numbers->rows + BITS / 8 * 8);
    join_bytes<(BITS + 7) / 8>(numbers->rows);
}

// It spoils the numbers.
template <int BITS>
APART void to_bits(Numbers* __restrict numbers, V* __restrict bits) {
    split_bytes<(BITS + 7) / 8>(numbers->rows);
    if (BITS >= 8) exchange_groups(numbers->rows, bits, BITS / 8);
    if (BITS % 8) exchange_bits<8, BITS % 8>(numbers->rows + BITS / 8 * 8, bits + BITS / 8 * 8);
}

template <class Visit>
INLINE void for_each_place(V when, Visit visit) {
    for (uint64_t pair = 0; pair < ELEMENTS / 2; ++pair) {
        for (uint64_t lanes = ((Wide)when)[pair]; lanes; lanes &= lanes - 1) {
            visit(PLACES.of[64 * pair + __builtin_ctzll(lanes)]);
        }
    }
}

// Reads the words of at least the lanes in `when`, into one of `data` for each of their PARTS. A table has one word at
// an address, and a RAM one for each lane.
template <class Part, int PARTS, bool IS_TABLE>
APART void gather(const Part* __restrict words, const Numbers* __restrict addresses, Numbers* __restrict data, V when) {
    const auto read = [&](uint64_t place) __attribute__((always_inline)) {
        const uint64_t address = addresses->at[place];
        const Part* word = words + (IS_TABLE ? address : address * LANES + place) * PARTS;
        UNROLLED for (int part = 0; part < PARTS; ++part) data[part].at[place] = word[part];
    };
    int wanted = 0;
    UNROLLED for (int pair = 0; pair < ELEMENTS / 2; ++pair) wanted += __builtin_popcountll(((Wide)when)[pair]);
    if (wanted < LANES / 3) return for_each_place(when, read);
    _Pragma("GCC unroll 4") for (uint64_t place = 0; place < LANES; ++place) read(place);
}

// `words` is one of the PARTS of each word.
template <class Part, int PARTS, uint32_t MASK>
APART void scatter(Part* __restrict words, const Numbers* addresses, const Numbers* data, V when) {
    const auto write = [&](uint64_t place) __attribute__((always_inline)) {
        Part& word = words[(uint64_t{addresses->at[place]} * LANES + place) * PARTS];
        word = (word & ~MASK) | (data->at[place] & MASK);
    };
    if (any(~when)) return for_each_place(when, write);
    _Pragma("GCC unroll 4") for (uint64_t place = 0; place < LANES; ++place) write(place);
}

// Adds a row of a long multiplication to `sum`, and shifts the lowest bit out. Signed factors take the form of Baugh
// and Wooley: the terms with one sign bit are inverted, and three constant bits make up for that.
template <int A, bool IS_SIGNED, bool IS_SIGN>
INLINE V add_row(V* sum, const V* a, V b) {
    V lowest, carry = all(-IS_SIGN);
    UNROLLED for (int bit = 0; bit < A; ++bit) {
        const V term = (IS_SIGNED && bit == A - 1) != IS_SIGN ? ~(a[bit] & b) : a[bit] & b;
        (bit == 0 ? lowest : sum[bit - 1]) = parity(sum[bit], term, carry);
        carry = majority(term, sum[bit], carry);
    }
    sum[A - 1] = IS_SIGN ? ~carry : carry;
    return lowest;
}

// The products of the lower numbers in each pair of places.
template <bool IS_SIGNED>
INLINE Wide products(Wide a, Wide b) {
#if LANES == 512 && defined(__AVX512F__)
    return (Wide)(IS_SIGNED ? _mm512_mul_epi32((__m512i)a, (__m512i)b) : _mm512_mul_epu32((__m512i)a, (__m512i)b));
#elif LANES == 256 && defined(__AVX2__)
    return (Wide)(IS_SIGNED ? _mm256_mul_epi32((__m256i)a, (__m256i)b) : _mm256_mul_epu32((__m256i)a, (__m256i)b));
#else
    const uint64_t sign = IS_SIGNED ? 1u << 31 : 0;
    return (((a & 0xffffffffu) ^ sign) - sign) * (((b & 0xffffffffu) ^ sign) - sign);
#endif
}

// Long factors are worth transposing, for the processor's own multiplier.
template <int A, int B, int WIDTH, bool IS_SIGNED>
APART void multiply_numbers(const V* __restrict a, const V* __restrict b, V* __restrict product) {
    constexpr int SPARE_A = IS_SIGNED ? 32 - A : 0, SPARE_B = IS_SIGNED ? 32 - B : 0;
    typedef int32_t Signed __attribute__((vector_size(LANES / 8)));
    Numbers low, high;
    to_numbers<A>(a, &low), to_numbers<B>(b, &high);
    for (int row = 0; row < 32; ++row) {
        const Wide x = (Wide)((Signed)(low.rows[row] << SPARE_A) >> SPARE_A);
        const Wide y = (Wide)((Signed)(high.rows[row] << SPARE_B) >> SPARE_B);
        const Wide even = products<IS_SIGNED>(x, y), odd = products<IS_SIGNED>(x >> 32, y >> 32);
        low.rows[row] = (V)((even & 0xffffffffu) | odd << 32);
        high.rows[row] = (V)(even >> 32 | (odd & ~uint64_t{0xffffffffu}));
    }
    to_bits<(WIDTH < 32 ? WIDTH : 32)>(&low, product);
    if constexpr (WIDTH > 32) to_bits<WIDTH - 32>(&high, product + 32);
}

// `a` should be the shorter, so that the sum stays in registers.
template <int A, int B, int WIDTH, bool IS_SIGNED>
APART void multiply(const V* __restrict a, const V* __restrict b, V* __restrict product) {
    if constexpr (B <= 32 && A * B >= 400) return multiply_numbers<A, B, WIDTH, IS_SIGNED>(a, b, product);
    V sum[A];
    UNROLLED for (int bit = 0; bit < A; ++bit) sum[bit] = all(-(IS_SIGNED && bit == A - 1));
    for (int row = 0; row < B - 1 && row < WIDTH; ++row) product[row] = add_row<A, IS_SIGNED, false>(sum, a, b[row]);
    if (B <= WIDTH) product[B - 1] = add_row<A, IS_SIGNED, IS_SIGNED>(sum, a, b[B - 1]);
    UNROLLED for (int bit = B; bit < WIDTH; ++bit) product[bit] = sum[bit - B];
}
