// Runs a design for two frames, so that the compiler can learn which branches are cold. In place of an SRAM it feeds
// zeros with bands of noise. wrapper.rs defines the stimulus's masks.
#include <cstdint>

extern "C" void* bench_new(int seed);
extern "C" void bench_cycle(void* handle, uint64_t stimulus, uint64_t* out);

int main() {
    void* bench = bench_new(1);
    uint64_t out[3];
    for (uint32_t cycle = 0; cycle < 2 * 840000; ++cycle) {
        const uint16_t word = cycle / 16000 % 8 == 0 ? cycle * 0x9E3779B9u >> 16 : 0;
        bench_cycle(bench, LINES_IDLE | (cycle < 16 ? 0 : PLL_LOCKED) | (word & SRAM_WORD), out);
    }
}
