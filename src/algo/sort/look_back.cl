/* Decoupled look-back, a digit at a time, as in Onesweep (Adinets and Merrill). A group waits for earlier ones, so this
 * is only for PATH_NVIDIA, and tiles must be handed out in the order that groups start.
 *
 * Each tile has a status word for each digit. It holds the tile's own count, and later, with STATUS_FINAL, the position
 * after the tile's last such key. Its top bit is the pass's phase, which tells it from what the pass before left. */

#define STATUS_PHASE_SHIFT (8 * sizeof(POSITION) - 1)
#define STATUS_FINAL ((POSITION)1 << (STATUS_PHASE_SHIFT - 1))

#if WIDE
#define STATUS_TYPE "u64"
#define STATUS_REGISTER "l"
#else
#define STATUS_TYPE "u32"
#define STATUS_REGISTER "r"
#endif

INLINE POSITION status_read(global const POSITION *status) {
    POSITION word;
    __asm__ volatile("ld.relaxed.gpu.global." STATUS_TYPE " %0, [%1];" : "=" STATUS_REGISTER(word) : "l"(status));
    return word;
}

INLINE void status_write(global POSITION *status, uint phase, POSITION word) {
    word |= (POSITION)phase << STATUS_PHASE_SHIFT;
    __asm__ volatile("st.relaxed.gpu.global." STATUS_TYPE " [%0], %1;" ::"l"(status), STATUS_REGISTER(word) : "memory");
}

/* The position after all that the earlier tiles hold. It reads WINDOW of them at once to hide the latency. */
INLINE POSITION look_back(global const POSITION *status, uint phase) {
    for (POSITION sum = 0;;) {
        status -= WINDOW * RADIX;
        POSITION words[WINDOW];
        UNROLL for (int i = WINDOW - 1; i >= 0; i--) {
            words[i] = status_read(status + i * RADIX);
        }
        UNROLL for (int i = WINDOW - 1; i >= 0; i--) {
            while (words[i] >> STATUS_PHASE_SHIFT != phase)
                words[i] = status_read(status + i * RADIX);
            sum += words[i];
            if (words[i] & STATUS_FINAL)
                return sum & (STATUS_FINAL - 1);
        }
    }
}
