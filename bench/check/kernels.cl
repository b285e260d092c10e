/* Kernels of the usual kinds, each over n x n items in groups of 16 x 16. `a` and `b` hold n x n floats between 0 and
 * 1, and `keys` as many indices into them. */
#define TILE 16
#define KERNEL(name)                                                                                                   \
    kernel void name(global float *out, global const float *a, global const float *b, global const int *keys, int n)
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define HERE (Y * n + X)
#define LOCAL_X ((int)get_local_id(0))
#define LOCAL_Y ((int)get_local_id(1))

/* How many terms a sum has, so that no kernel's time grows faster than its range. */
#define TERMS 64

KERNEL(saxpy) {
    out[HERE] = 2 * a[HERE] + b[HERE];
}

KERNEL(vectors) {
    if (X < n / 4)
        vstore4(vload4(Y * n / 4 + X, a) * vload4(Y * n / 4 + X, b), Y * n / 4 + X, out);
}

KERNEL(gather) {
    out[HERE] = a[keys[HERE]];
}

KERNEL(stencil) {
    if (X > 0 && Y > 0 && X < n - 1 && Y < n - 1)
        out[HERE] = a[HERE - 1] + a[HERE + 1] + a[HERE - n] + a[HERE + n] - 4 * a[HERE];
}

float clamped(global const float *picture, int x, int y, int n) {
    return picture[clamp(y, 0, n - 1) * n + clamp(x, 0, n - 1)];
}

KERNEL(blur) {
    float sum = 0;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++)
            sum += clamped(a, X + x, Y + y, n) * b[(y + 2) * 5 + x + 2];
    out[HERE] = sum;
}

KERNEL(transpose) {
    local float tile[TILE][TILE + 1];
    tile[LOCAL_Y][LOCAL_X] = a[HERE];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(X - LOCAL_X + LOCAL_Y) * n + Y - LOCAL_Y + LOCAL_X] = tile[LOCAL_X][LOCAL_Y];
}

KERNEL(product) {
    float sum = 0;
    for (int k = 0; k < TERMS; k++)
        sum += a[Y * n + k] * b[k * n + X];
    out[HERE] = sum;
}

KERNEL(tiled_product) {
    local float left[TILE][TILE], right[TILE][TILE];
    float sum = 0;
    for (int first = 0; first < TERMS; first += TILE) {
        left[LOCAL_Y][LOCAL_X] = a[Y * n + first + LOCAL_X];
        right[LOCAL_Y][LOCAL_X] = b[(first + LOCAL_Y) * n + X];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += left[LOCAL_Y][k] * right[k][LOCAL_X];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[HERE] = sum;
}

KERNEL(reduction) {
    local float sums[TILE * TILE];
    int own = LOCAL_Y * TILE + LOCAL_X;
    sums[own] = a[HERE];
    for (int half_count = TILE * TILE / 2; half_count > 0; half_count /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < half_count)
            sums[own] += sums[own + half_count];
    }
    if (own == 0)
        out[HERE] = sums[0];
}

KERNEL(histogram) {
    atomic_inc((global int *)out + keys[HERE] % 4096);
}

KERNEL(sparse_product) {
    float sum = 0;
    for (int entry = HERE / 8 * 8, end = entry + 8; entry < end; entry++)
        sum += a[entry] * b[keys[entry]];
    out[HERE] = sum;
}

KERNEL(search) {
    int low = 0, high = n * n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (a[middle] < b[HERE])
            low = middle + 1;
        else
            high = middle;
    }
    out[HERE] = low;
}

typedef struct {
    float x, y, z, mass;
} body;

KERNEL(gravity) {
    global const body *bodies = (global const body *)a;
    float pull = 0, x = b[HERE];
    for (int i = 0; i < TERMS; i++) {
        float dx = bodies[i].x - x, dy = bodies[i].y - Y, dz = bodies[i].z;
        pull += bodies[i].mass * rsqrt(dx * dx + dy * dy + dz * dz + 1);
    }
    out[HERE] = pull;
}

KERNEL(median) {
    float sorted[9];
    for (int i = 0; i < 9; i++) {
        float value = clamped(a, X + i % 3 - 1, Y + i / 3 - 1, n);
        int place = i;
        for (; place > 0 && sorted[place - 1] > value; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    out[HERE] = sorted[4];
}
