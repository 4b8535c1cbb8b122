/* Cortex-M4, M7 and M33: two 16-bit multiply-adds in one instruction. */
#include "kernels/plain.h"

#ifdef GR_KERNELS_ARM_DSP
#include <arm_acle.h>

static inline int32_t word_at(const int8_t *bytes) {
    int32_t word;
    __builtin_memcpy(&word, __builtin_assume_aligned(bytes, 4), sizeof word);
    return word;
}

/* Bytes 1 and 3 as two halfwords; __sxtb16 gives bytes 0 and 2. */
static inline int32_t odd_bytes(int32_t word) {
    int32_t halves;
    __asm__("sxtb16 %0, %1, ror #8" : "=r"(halves) : "r"(word));
    return halves;
}

/* Two rows with two inputs, to four sums. It needs every register, hence the assembler. */
#define IN_REGISTER __attribute__((unused))
__attribute__((naked, noinline)) static void two_by_two(IN_REGISTER const int8_t *rows,
                                                        IN_REGISTER const int32_t *inputs,
                                                        IN_REGISTER size_t columns,
                                                        IN_REGISTER int32_t *four) {
    __asm__("push {r3-r11, lr}\n"
            "add r3, r0, r2\n" /* the second row, and the end of the first */
            "mov r2, r3\n"
            "movs r4, #0\n movs r5, #0\n movs r6, #0\n movs r7, #0\n"
            "1:\n"
            ".rept 16\n"
            "ldmia r1!, {r8-r11}\n"
            "ldr r12, [r0], #4\n sxtb16 lr, r12\n sxtb16 r12, r12, ror #8\n"
            "smlad r4, lr, r8, r4\n smlad r6, lr, r10, r6\n"
            "smlad r4, r12, r9, r4\n smlad r6, r12, r11, r6\n"
            "ldr r12, [r3], #4\n sxtb16 lr, r12\n sxtb16 r12, r12, ror #8\n"
            "smlad r5, lr, r8, r5\n smlad r7, lr, r10, r7\n"
            "smlad r5, r12, r9, r5\n smlad r7, r12, r11, r7\n"
            ".endr\n"
            "cmp r0, r2\n bne 1b\n"
            "pop {r3}\n stmia r3, {r4-r7}\n"
            "pop {r4-r11, pc}\n");
}

static void multiply(const gr_layer *layer, const int8_t *first, const int8_t *second,
                     int32_t *sums) {
    const size_t rows = layer->rows;
    const size_t columns = layer->columns;
    int32_t inputs[GR_MAX_COLUMNS]; /* both, widened once for all rows */
    for (size_t at = 0U; at < columns; at += 4U) {
        const int32_t a = word_at(&first[at]);
        const int32_t b = word_at(&second[at]);
        inputs[at] = __sxtb16(a);
        inputs[at + 1U] = odd_bytes(a);
        inputs[at + 2U] = __sxtb16(b);
        inputs[at + 3U] = odd_bytes(b);
    }
    const int8_t *weights = layer->weights;
    for (size_t row = 0U; row < rows; row += 2U) {
        int32_t four[4];
        two_by_two(&weights[row * columns], inputs, columns, four);
        sums[row] = four[0];
        sums[row + 1U] = four[1];
        sums[rows + row] = four[2];
        sums[rows + row + 1U] = four[3];
    }
}

static void depthwise(const gr_layer *layer, const int8_t *frames, int32_t *sums) {
    const size_t rows = layer->rows;
    const size_t size = rows * layer->columns;
    const int8_t *weights = layer->weights;
    for (size_t row = 0U; row < rows; row += 4U) {
        int32_t four[4] = {0, 0, 0, 0};
        for (size_t at = row; at < size; at += rows) {
            const int32_t weight = word_at(&weights[at]);
            const int32_t input = word_at(&frames[at]);
            four[0] = __smlabb(__sxtb16(weight), __sxtb16(input), four[0]);
            four[2] = __smlatt(__sxtb16(weight), __sxtb16(input), four[2]);
            const int32_t odd_weights = odd_bytes(weight);
            const int32_t odd_inputs = odd_bytes(input);
            four[1] = __smlabb(odd_weights, odd_inputs, four[1]);
            four[3] = __smlatt(odd_weights, odd_inputs, four[3]);
        }
        for (size_t i = 0U; i < 4U; i++) {
            sums[row + i] = four[i];
        }
    }
}

const gr_kernels *gr_native_kernels(void) {
    static const gr_kernels kernels = {multiply,           depthwise,
                                       gr_plain_narrow,    gr_plain_accumulate,
                                       gr_plain_normalise, gr_plain_fft_stages};
    return &kernels;
}
#endif
