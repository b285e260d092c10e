/* Each case makes its last right access if `over` is 0, and a wrong one if it is 1. The comment after "=>" is what the
 * check must say of that line. Oclgrind must report the same line, unless the arrow is "->".
 *
 * `in` and `out` have 100 elements, `items` 10, `table` and `shared` 8, and `frozen` is read-only. There is one
 * work-item. A switch depends on it all the same, or PoCL 7 would miscompile the loops there, without checks. */

typedef struct {
    int id;
    float weights[3];
} item;

typedef struct __attribute__((packed)) {
    char tag;
    int value;
} packed_item;

typedef struct {
    global const int *cells;
    local int *spare;
} grid;

constant int primes[4] = {2, 3, 5, 7};

#define AT(array, row, column) (array)[(row)*10 + (column)]
#define SWAP(a, b)                                                                                                     \
    do {                                                                                                               \
        int held = a;                                                                                                  \
        a = b;                                                                                                         \
        b = held;                                                                                                      \
    } while (0)

int fetch(global const int *from, int i);

int fetch_twice_removed(global const int from[], int i) {
    return fetch(from + 50, i - 50);
}

int fetch(global const int *from, int i) {
    return from[i]; // 11 => reads element 100 of argument 3 (in), but buffer "in" has 100
}

global int *row_of(global int *matrix, int row) {
    return matrix + 10 * row;
}

int cell(const grid *in, int i) {
    return in->cells[i]; // 13 => reads element 100 of argument 3 (in)
}

void advance(global int **cursor, int by) {
    *cursor += by;
}

__attribute__((noinline)) void set_local(local int *to, int i) {
    to[i] = 1; // 15 => writes element 16 of the local array tile, but it has 16
}

int sum(const int *values, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += values[i]; // 16 => reads element 4 of the private array own, but it has 4
    return total;
}

typedef struct {
    int *top;
    global int *far;
} cursors;

void push(cursors *at, int value) {
    *at->top++ = value; // 52 -> writes element 4 of the private array own, but it has 4
}

int take(global const int *from) {
    global const int **place = &from;
    return **place; // 54 -> of argument 3 (in), but buffer "in" has 100
}

__attribute__((pure, noinline)) int peek(global const int *const at) {
    return *at; // 56 => reads element 100 of argument 3 (in)
}

int count_steps_to_one(int number) {
    int steps = 0;
    for (; number != 1; steps++)
        number = number % 2 ? 3 * number + 1 : number / 2;
    return steps;
}

kernel void store(global int *to, int i) {
    if (i < 0)
        return;
    to[i] = 5; // 17 => writes element 100 of argument 4 (out)
}

kernel void plant(int bug, int over, global const int *in, global int *out, global item *items, constant int *table,
                  local int *shared, global const int *frozen, global int *absent) {
    local int tile[16], square[4][4];
    local float4 quads[2];
    int own[4] = {1, 2, 3, 4}, last = 99 + over, result = 0;
    global float *floats = (global float *)out;
    for (int i = 0; i < 16; i++)
        tile[i] = square[i / 4][i % 4] = shared[i / 2] = i;

    switch (bug + get_global_id(0)) {
    // clang-format off
    case 0: result = in[last]; break; // 0 => reads element 100 of argument 3 (in), but buffer "in" has 100
    case 1: out[last] = 1; break; // 1 => writes element 100 of argument 4 (out), but buffer "out" has 100
    case 2: result = in[-over]; break; // 2 => reads element -1 of argument 3 (in)
    case 3: *(out + last) = 1; break; // 3 => writes element 100 of argument 4 (out)
    case 4: out[last] += 2; break; // 4 => updates element 100 of argument 4 (out)
    case 5: last[out]++; break; // 5 => updates element 100 of argument 4 (out)
    case 6: result = in[in[last - 1] + 1 + over]; break; // 6 => reads element 101 of argument 3 (in)
    case 7: result = AT(in, 9 + over, 9); break; // 7 => reads element 109 of argument 3 (in)
    case 8: SWAP(out[1], out[last]); break; // 8 => reads element 100 of argument 4 (out)
    case 9: for (global int *p = out + 90; p < out + 100 + over;) *p++ = 3; break; // 9 => writes element 100 of
    case 10: result = (over ? in : out)[last]; break; // 10 => reads element 100 of argument 3 (in)
    case 11: result = fetch_twice_removed(in, last); break;
    case 12: row_of(out, 9 + over)[0] = 1; break; // 12 => writes element 100 of argument 4 (out)
    case 13: { grid g = {in, shared}; result = cell(&g, last); break; }
    case 14: { global int *p = out; advance(&p, 100); p[over - 1] = 1; break; } // 14 => writes element 100 of argument 4
    case 15: set_local(tile, 15 + over); break;
    case 16: result = sum(own, 4 + over); break;
    case 17: store(out, last); break;
    case 18: ((global char *)out)[399 + over] = 1; break; // 18 => writes element 100 of argument 4 (out)
    case 19: result = ((global const int4 *)in)[24 + over].y; break; // 19 => reads elements 100 to 103 of argument 3
    case 20: ((global int2 *)out + 49 + over)->y = 1; break; // 20 => writes elements 100 to 101 of argument 4
    case 21: result = ((global const int (*)[10])in)[9][9 + over]; break; // 21 => reads element 100 of argument 3
    case 22: *(global int *)((size_t)out + 4 * last) = 1; break; // 22 => writes element 100 of argument 4 (out)
    case 23: items[9 + over].id = 1; break; // 23 => writes element 10 of argument 5 (items), but buffer "items" has 10
    case 24: (items + 9)->weights[2 + over] = 1; break; // 24 => writes element 10 of argument 5 (items)
    case 25: { item item = items[9 + over]; result = item.id + items->id; break; } // 25 => reads element 10 of
    case 26: result = ((global const packed_item *)in)[79 + over].value; break; // 26 => reads elements 100 to 101 of
    case 27: result = table[7 + over]; break; // 27 => reads element 8 of argument 6 (table), but buffer "table" has 8
    case 28: result = primes[3 + over]; break; // 28 => reads element 4 of the constant array primes, but it has 4
    case 29: shared[7 + over] = 1; break; // 29 => writes element 8 of argument 7 (shared), but it has 8
    case 30: result = tile[-over]; break; // 30 => reads element -1 of the local array tile, but it has 16
    case 31: result = square[3 + over][1]; break; // 31 => reads element 17 of the local array square, but it has 16
    case 32: { grid g = {in, tile + 8}; g.spare[7 + 200 * over] = 1; break; } // 32 => writes element 215 of the local array tile
    case 33: own[3 + over] = 9; result = own[last % 4]; break; // 33 => writes element 4 of the private array own
    case 34: atomic_inc(out + last); break; // 34 => updates element 100 of argument 4 (out)
    case 35: atomic_cmpxchg(&tile[15 + over], 0, 1); break; // 35 => updates element 16 of the local array tile
    case 36: result = vload4(24, in + over).w; break; // 36 => reads elements 97 to 100 of argument 3 (in)
    case 37: vstore3((int3)(7), 32 + over, out); break; // 37 => writes elements 99 to 101 of argument 4 (out)
    case 38: vstore_half(1.0f, 199 + over, (global half *)out); break; // 38 => writes element 100 of argument 4 (out)
    case 39: result = vloada_half3(49 + over, (global const half *)in).x; break; // 39 => reads elements 100 to 101 of
    case 40: vstore8((int8)(1), 1 + over, tile); break; // 40 => writes elements 16 to 23 of the local array tile
    case 41: result = fract(2.5f, floats + last) * 2; break; // 41 => writes element 100 of argument 4 (out)
    case 42: ((global int *)(over ? frozen : out))[2] = 1; break; // 42 => writes element 2 of argument 8 (frozen), but buffer "frozen" is read-only
    case 43: result = *(over ? absent : out); break; // 43 => reads element 0 of argument 9 (absent), but it is null
    case 44: { global int *p = 0; if (!over) p = out; *p = 1; break; } // 44 => writes through a pointer that is null
    case 45: out[over ? 1L << 40 : 1] = 1; break; // 45 => writes element 1099511627776 of argument 4 (out)
    case 46: out[over ? in - out : 1] = 1; break; // 46 -> of argument 4 (out), but buffer "out" has 100
    case 47: result = in[1]; while (in[result] != 99 - 200 * over) result++; break; // 47 -> reads element 100 of argument 3 (in)
    case 48: result = as_int(as_float(in[last]) * 0 + FLT_MAX); break; // 48 => reads element 100 of argument 3 (in)
    case 49: quads[1 + over].xy = (float2)(1); break; // 49 => writes element 2 of the local array quads, but it has 2
    case 50: { global const int *all[] = {out, in}; result = all[over][last]; break; } // 50 => reads element 100 of argument 3
    case 51: out[last] = 1; if (in[1]) return; break; // 51 => writes element 100 of argument 4 (out)
        // clang-format on
    }
    out[0] = result + tile[15] + shared[7];
}

/* Pointers with no variable of their own, and what a bad value may do to the code that comes after. */
kernel void stray(int bug, int over, global const int *in, global int *out) {
    int own[4] = {1, 2, 3, 4}, last = 99 + over, result = 0;
    switch (bug + get_global_id(0)) {
    // clang-format off
    case 52: { cursors at = {own + 3}; push(&at, 7); if (over) push(&at, 8); result = own[3]; break; }
    case 53: { cursors at = {.far = out + (in - out)}; at.far[over ? 0 : out - in + 1] = 1; break; } // 53 -> of argument 4 (out), but buffer "out" has 100
    case 54: result = take(in + (over ? out - in : 5)); break;
    case 55: result = "abc"[2 + 2 * over]; break; // 55 => reads element 4 of a string, but it has 4
    case 56: result = peek(in + last); break;
    case 57: result = vload4(0, in)[3 + over]; break; // 57 -> reads element 4 of a vector, but it has 4
    case 58: result = count_steps_to_one(in[last]); break; // 58 -> reads element 100 of argument 3 (in)
    case 59: for (size_t i = 9; i >= 1 - over; i--) result += in[i]; break; // 59 -> reads element -1 of argument 3 (in)
    case 60: for (size_t i = 0; i < (size_t)1 - 2 * over; i++) result += in[i]; break; // 60 -> reads element 100 of argument 3 (in)
    case 61: for (int i = 0, step = in[last]; i < 200; i += step) out[1] += 1; break; // 61 -> reads element 100 of argument 3 (in)
    case 62: again: if (in[++result] != 50 - 100 * over) goto again; break; // 62 -> reads element 100 of argument 3 (in)
    case 63: result = 1000 / in[last] + 700 % in[last]; break; // 63 -> reads element 100 of argument 3 (in)
    case 64: { int4 all = 1000; all /= vload4(24, in + over); result = all.x + all.w; break; } // 64 -> reads elements 97 to 100 of
    case 65: { int *volatile held[2] = {own}; result = *held[over]; break; } // 65 -> reads through a pointer that is null
        // clang-format on
    }
    out[0] = result;
}

/* Oclgrind makes a copy when it is waited for, and names that line. */
#define AWAIT(copying) (done = copying, wait_group_events(1, &done))

kernel void copy(int bug, int over, global const int *in, global int *out) {
    local int tile[16];
    event_t done;
    // clang-format off
    AWAIT(async_work_group_copy(tile, in + 84 + (bug == 66) * over, 16, 0)); // 66 => reads element 100 of argument 3 (in)
    AWAIT(async_work_group_strided_copy(out + 1, tile, 15, 7 + (bug == 67) * over, 0)); // 67 => writes element 113 of argument 4 (out)
    AWAIT(async_work_group_copy(tile, in, 16 + (bug == 68) * over, 0)); // 68 => writes element 16 of the local array tile
    // clang-format on
}

/* `counts` is 4 x 3 and holds unsigned bytes, and `canvas` is 4 x 3 and holds floats. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

void paint(write_only image2d_t on, int x, int y) {
    write_imagef(on, (int2)(x, y), (float4)(1)); // 70 => writes row -1 of argument 4 (canvas), but image "canvas" has 3
}

kernel void images(int bug, int over, read_only image2d_t counts, write_only image2d_t canvas, global int *out) {
    out[0] = read_imageui(counts, nearest, (int2)(-5, 9)).x;
    // clang-format off
    if (bug == 69) write_imagef(canvas, (int2)(3 + over, 2), 0.5f); // 69 => writes column 4 of argument 4 (canvas), but image "canvas" has 4
    if (bug == 70) paint(canvas, 1, -over);
    if (bug == 71 && over) out[1] = read_imagef(counts, nearest, (int2)(0)).x; // 71 -> reads argument 3 (counts) with read_imagef, but image "counts" has the format {CL_RGBA, CL_UNSIGNED_INT8}, which takes read_imageui
    if (bug == 72 && over) write_imagei(canvas, (int2)(0), (int4)(1)); // 72 -> writes argument 4 (canvas) with write_imagei
    if (bug == 73) out[1] = read_imageui(counts, (int2)(0, 2 + over)).x; // 73 -> reads row 3 of argument 3 (counts)
    // clang-format on
}
