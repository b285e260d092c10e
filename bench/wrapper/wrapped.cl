typedef struct {
    uint low, high;
} Step;

kernel void add(global uint *sums, uint amount, Step step) {
    sums[get_global_id(0)] += amount + step.high - step.low;
}
