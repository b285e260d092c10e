/* Right kernels in awkward forms, all of which must give the same results with checks as without. */
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable

#define PASTE(a, b) a##b
#define MINUS -1
#define LOOP_COUNT 4
#define NAME_AT(line) PASTE(name_, line)

#if __OPENCL_VERSION__ >= 120 && defined(CLK_LOCAL_MEM_FENCE) && !defined NO_SUCH_MACRO
#ifdef M_PI_F
#define DEVICE_KNOWS 3
#endif
#else
#define DEVICE_KNOWS 5
#endif

constant char greeting[] = "a\"[(;";

typedef global int *cursor;
typedef int triple[3];
typedef struct {
    union {
        int whole;
        uchar bytes[4];
    };
    struct {
        int x, y;
    } corners[2];
} shape;

typedef struct {
    local int *top;
} stack;

static inline int nothing(void) {
    return greeting[2];
}

int __attribute__((overloadable)) first(global const int *values) {
    return *values;
}

int __attribute__((overloadable)) first(local const int *values) {
    return values[0] + 1;
}

extern int pop(stack *), peek(const stack *);

int pop(stack *from) {
    return *--from->top;
}

int peek(const stack *at) {
    return at->top[-1];
}

cursor later(cursor a, cursor b) {
    return a > b ? a : b;
}

void split(float value, float *whole, float parts[2]) {
#pragma OPENCL FP_CONTRACT OFF
#pragma unroll
    for (int i = 0; i < 2; i++)
        parts[i] = 0;
    parts[1] = modf(value, whole);
}

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void awkward(global int *restrict out, global const int *in) {
    local int lower[4], upper[4], single;
    int id = get_global_id(0), NAME_AT(__LINE__) = 1, NAME_AT(0) = 2;
    cursor own = out + 25 * id, unset = NULL;
    lower[id] = in[id] + 10;
    upper[id] = in[id] + 20;
    if (id == 0)
        single = 7;
    barrier(CLK_LOCAL_MEM_FENCE);

    *own++ = DEVICE_KNOWS + FROM_OPTIONS + nothing() + -MINUS + name_0;
    *own++ = first(in + 99) + first(upper) + first(&single);
    stack ends[] = {{lower + 4}, {.top = upper + 4}};
    *own++ = peek(ends);
    *own++ = pop(&ends[0]) + pop(ends + 1);
    *own++ = sizeof(in[1000]) + sizeof first(in + 1000) + vec_step(in[-1]);
    *own++ = &in[100] - in + (id < 0 && in[-1]) + (in[1] ?: 9);
    global const int *before = in - 1, *const braced = {in};
    *own++ = before[1] + braced[5];
    *later(own, out) = 6;
    unset = (own += 1, own);
    *unset = ((global const triple *)in)[id][2];
    own PASTE(+, =) 1;

    global const shape *shapes = (global const shape *)in;
    *own++ = shapes[19].corners[1].y + shapes[1].bytes[0] + shapes->whole;
    shape copy = shapes[id];
    copy.corners[id % 2] = shapes[2].corners[0];
    *own++ = copy.corners[1].x;

    float whole, parts[2] = {0};
    split(2.5f + id, &whole, parts);
    float4 lanes[2] = {(float4)(whole), (float4)(parts[1], in[1], (float2)(in[2]))};
    lanes[id & 1].s23.x += 1;
    vstore4(convert_int4(lanes[0] + lanes[1] * (float4)(2)), 0, own);
    own += 4;
    prefetch(in + 90, 100);

    int total = 0;
#pragma unroll LOOP_COUNT
    for (int i = 0; i < 8; i++)
        total += in[i];
    _Pragma("unroll 2") for (global const int *p = in; p != in + 4; p++) total += *p;
    do
        total -= in[3];
    while (total > in[9]);
    for (;;)
        if (in[total++] > 12)
            break;
    *own++ = total + isnan(NAN);

    stack far = {upper + (lower - upper)};
    global const int *biased[] = {in + (out - in), in - 1};
    *own++ = far.top[upper - lower] + biased[0][in - out + 2] + biased[1][100];
    *own++ = ((uchar4)(200) / (uchar)in[7]).y + (1L << 40) % in[9] + 90 / -in[4] + lanes[0][id];
    if (id == 3)
        return;
    *own = atomic_add(own, 3) + 1;
}
