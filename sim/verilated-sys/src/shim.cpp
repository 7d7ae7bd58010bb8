// The C interface to a Verilated module whose class is `Vbench`. lib.rs lists the ports that it must have.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "Vbench.h"
#include "verilated.h"
#include "verilated_syms.h"
#if VM_TRACE
#include "verilated_fst_c.h"
#endif

#define EXPORT extern "C" __attribute__((visibility("default")))

// Left alone, Verilator exits with 0 on $finish and aborts on the rest. These statuses are in lib.rs too.
[[noreturn]] static void leave(int status, const char* file, int line, const char* what) {
    std::fprintf(stderr, line > 0 ? "\n%s:%d: " : "\n%s: ", file ? file : "", line);
    std::fprintf(stderr, "%s\n", what);
    std::_Exit(status);
}
void vl_finish(const char* file, int line, const char*) { leave(70, file, line, "$finish"); }
void vl_stop(const char* file, int line, const char*) { leave(70, file, line, "$stop"); }
void vl_fatal(const char* file, int line, const char*, const char* what) { leave(71, file, line, what); }
// Verilator only warns of a memory's file that is missing or short. Quartus stops.
void vl_warn(const char* file, int line, const char*, const char* what) {
    if (std::strstr(what, "$readmem")) leave(71, file, line, what);
    std::fprintf(stderr, "%s:%d: %s\n", file ? file : "", line, what);
}

namespace {
struct Context : VerilatedContext {
    explicit Context(int seed) {
        threads(1);
        randReset(seed ? 2 : 0);
        if (seed) randSeed(seed);
        traceEverOn(VM_TRACE);
    }
};

struct Instance {
    Context context;
    Vbench top;
#if VM_TRACE
    VerilatedFstC waves;
    uint64_t picoseconds = 0;
#endif
    explicit Instance(int seed) : context{seed}, top{&context} {
        top.tick = 0;
        top.stimulus = 0;
        top.eval();
    }

    // The rest of `eval` serves threads and traces, and takes as long as a small design.
    void settle() { VM_TRACE ? top.eval() : Vbench___024root___eval(top.rootp); }

    // Sets `stimulus`, and raises `tick`. Bit 62 changes once in each cycle.
    void rise(uint64_t stimulus, uint64_t* out) {
        top.stimulus = stimulus | (~top.stimulus & 1ull << 62);
        edge(1);
        out[0] = top.each_cycle;
        out[1] = top.each_edge;
    }

    void edge(uint8_t level, uint64_t time = 0) {
        top.tick = level;
        settle();
#if VM_TRACE
        if (waves.isOpen()) waves.dump(picoseconds = time ? std::max(time, picoseconds + 1) : picoseconds + 9921);
#endif
    }
};
}  // namespace

EXPORT void* bench_new(int seed) {
    // The process may be killed at any time, and what the Verilog has printed must not go with it.
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    return new Instance{seed};
}

EXPORT void bench_delete(void* handle) { delete static_cast<Instance*>(handle); }

EXPORT void bench_cycle(void* handle, uint64_t stimulus, uint64_t* out) {
    Instance& instance = *static_cast<Instance*>(handle);
    instance.rise(stimulus, out);
    // The top bit says whether anything happens at the falling edge.
    if (out[1] >> 63) instance.edge(0);
    out[2] = instance.top.each_edge;
}

// The same, while the top bit of `stimulus` makes five edges of a clock that is five halves as fast.
EXPORT void bench_cycle_with_fast_clock(void* handle, uint64_t stimulus, uint64_t* out) {
    Instance& instance = *static_cast<Instance*>(handle);
    const uint64_t fast_clock = 1ull << 63;
    instance.rise(stimulus | (~instance.top.stimulus & fast_clock), out);
    for (int step = 1; step < 5; ++step) {
        instance.top.stimulus ^= fast_clock;
        if (step == 3) {
            instance.edge(0);
            out[2] = instance.top.each_edge;
        } else {
            instance.settle();
        }
    }
}

struct Settled {
    uint64_t each_cycle, each_edge;
};

// One moment of a design that has clocks of its own, which are among the bits of `stimulus`.
EXPORT Settled bench_step(void* handle, bool tick, uint64_t stimulus, uint64_t picoseconds) {
    Instance& instance = *static_cast<Instance*>(handle);
    instance.top.stimulus = stimulus;
    instance.edge(tick, picoseconds);
    return {instance.top.each_cycle, instance.top.each_edge};
}

EXPORT void bench_on_demand(void* handle, uint32_t* out) {
    for (int word = 0; word < 4; ++word) out[word] = static_cast<Instance*>(handle)->top.on_demand[word];
}

static const VerilatedVar* find(void* handle, const char* scope_name, const char* name) {
    const VerilatedScope* scope = static_cast<Instance*>(handle)->context.scopeFind(scope_name);
    return scope ? scope->varFind(name) : nullptr;
}

// Gives the place of a public register or memory, and how many bytes it has there.
EXPORT void* bench_bytes(void* handle, const char* scope, const char* name, size_t* count) {
    const VerilatedVar* variable = find(handle, scope, name);
    if (!variable) return nullptr;
    *count = variable->totalSize();
    return variable->datap();
}

// Calls `use` on a public register of up to 32 bits, if there is one.
template <typename Use>
static bool with_register(void* handle, const char* scope, const char* name, Use use) {
    const VerilatedVar* variable = find(handle, scope, name);
    if (!variable) return false;
    switch (variable->vltype()) {
    case VLVT_UINT8: use(*static_cast<uint8_t*>(variable->datap())); return true;
    case VLVT_UINT16: use(*static_cast<uint16_t*>(variable->datap())); return true;
    case VLVT_UINT32: use(*static_cast<uint32_t*>(variable->datap())); return true;
    default: return false;
    }
}

EXPORT bool bench_poke(void* handle, const char* scope, const char* name, uint32_t value) {
    return with_register(handle, scope, name, [&](auto& bits) { bits = value; });
}

EXPORT bool bench_peek(void* handle, const char* scope, const char* name, uint32_t* value) {
    return with_register(handle, scope, name, [&](auto& bits) { *value = bits; });
}

// Gives a public signal's place, and how many bytes it has there.
EXPORT const void* bench_locate(void* handle, const char* scope, const char* name, uint32_t* bytes) {
    const void* place = nullptr;
    with_register(handle, scope, name, [&](auto& bits) { place = &bits, *bytes = sizeof bits; });
    return place;
}

// A null path closes the file.
EXPORT bool bench_trace(void* handle, const char* path) {
#if VM_TRACE
    Instance& instance = *static_cast<Instance*>(handle);
    if (!path) {
        instance.waves.close();
        return true;
    }
    instance.top.trace(&instance.waves, 99);
    instance.waves.open(path);
    return instance.waves.isOpen();
#else
    return false;
#endif
}
