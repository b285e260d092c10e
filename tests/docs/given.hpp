// The names that the manual's C++20 fragments use without declaring them.
#include <oclet/math.hpp>

#include <complex>
#include <cstdio>

extern oclet::context ctx;
extern oclet::queue q;
extern oclet::kernel saxpy, blur;
extern oclet::buffer<float> x, y, a, b, c, bias, sines, cosines;
extern oclet::buffer<int> keys;
extern std::vector<float> values;
extern std::vector<cl_uchar> rgba;
extern size_t n, w, h, rows, columns;
extern std::string text;
