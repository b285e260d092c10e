// k_means [POINTS]: scatters points around a few towns, and finds the towns again by Lloyd's algorithm.
// The points never leave the device. The build writes k_means.cl.h, so a wrong buffer for the kernel does not compile.
#include <oclet/oclet.hpp>

#include "k_means.cl.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

namespace {

struct point {
    float x, y;
};

} // namespace

template <> inline constexpr oclet_type oclet::type_of<point> = OCLET_FLOAT2;

namespace {

oclet::buffer<point> scatter_around(const oclet::queue &q, const oclet::buffer<point> &towns, size_t count) {
    oclet::buffer<point> points{oclet_context_of(q), count, {.label = "points"}};
    oclet::random(q, {.out = points, .seed = 1, .distribution = OCLET_NORMAL});
    oclet::evaluate(q, {.out = points, .expression = "town(i % towns) + noise"},
                    {oclet::table("town", towns), {"towns", towns.size()}, {"noise", points}});
    return points;
}

std::vector<point> cluster(const oclet::queue &q, const oclet::buffer<point> &points, cl_uint k) {
    oclet_context *ctx = oclet_context_of(q);
    const oclet::program_of<k_means_kernels> kernels{ctx};
    const oclet::buffer<point> centres{ctx, k};
    const oclet::buffer<cl_uint> labels{ctx, points.size()};
    const oclet::buffer<float> distances{ctx, points.size()};

    // The first centre is any point, and each of the others is the point that lies farthest from those before it.
    size_t farthest = 0;
    for (cl_uint chosen = 0; chosen < k; chosen++) {
        q.copy(centres, points.view(farthest, 1), chosen);
        kernels.assign(q, points.size(), labels, distances, points, centres, chosen + 1);
        farthest = oclet::reduce<size_t>(q, {.in = distances, .op = OCLET_ARGMAX});
    }

    // Views of the same memory as rows of coordinates, so that a column of them can be summed.
    const auto coordinates = points.as<float>().reshape({points.size(), 2});
    const oclet::buffer<float> sums{ctx, oclet::shape{2, k}};
    const oclet::buffer<cl_uint> sizes{ctx, k};
    for (float spread = INFINITY;;) {
        oclet::histogram(q, {.in = labels, .out = sizes});
        for (size_t axis = 0; axis < 2; axis++)
            oclet::histogram(q,
                             {.in = labels, .out = sums.view(axis * k, k), .weights = coordinates.slice(1, axis, 1)});
        oclet::evaluate(q, {.out = centres, .expression = "size ? (float2)(sum(0, i), sum(1, i)) / size : centre"},
                        {oclet::table("sum", sums), {"size", sizes}, {"centre", centres}});

        kernels.assign(q, points.size(), labels, distances, points, centres, k);
        const float before = std::exchange(spread, oclet::reduce<float>(q, {.in = distances}));
        std::printf("mean squared distance %.4f\n", spread / static_cast<float>(points.size()));
        if (spread >= 0.9999f * before)
            return q.read(centres);
    }
}

} // namespace

int main(int argc, char **argv) try {
    const std::vector<point> towns{{0, 0}, {12, 1}, {5, 11}, {-9, 8}, {-4, -13}};
    const oclet::context ctx;
    const oclet::queue q{ctx};
    std::printf("on %s\n", q.device().name);
    const auto points = scatter_around(q, {ctx, towns}, argc > 1 ? std::stoul(argv[1]) : 1000000);

    const std::vector<point> centres = cluster(q, points, static_cast<cl_uint>(towns.size()));
    for (const point &centre : centres)
        std::printf("a centre at (%6.2f, %6.2f)\n", centre.x, centre.y);
    const bool found_all = std::ranges::all_of(towns, [&](point town) {
        return std::ranges::any_of(centres, [&](point at) { return std::hypot(at.x - town.x, at.y - town.y) < 0.5f; });
    });
    std::puts(found_all ? "every town was found" : "a town was missed");
    return found_all ? 0 : 1;
} catch (const std::exception &failure) {
    std::fprintf(stderr, "k_means: %s\n", failure.what());
    return 1;
}
