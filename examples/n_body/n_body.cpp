// n_body [STARS]: lets a cloud of stars fall together under its own gravity, and checks that its energy is conserved.
// The build writes n_body.cl.h from the kernel, so a buffer of the wrong type for it does not compile.
#include <oclet/oclet.hpp>

#include "n_body.cl.h"

#include <cmath>
#include <cstdio>
#include <string>

namespace {

class cloud {
  public:
    cloud(const oclet::context &ctx, size_t stars)
        : q{ctx}, kernels{ctx}, gravity{.mass = 1 / static_cast<float>(stars), .softening = 0.1f},
          positions{ctx, stars}, velocities{ctx, stars}, accelerations{ctx, stars}, potentials{ctx, stars} {
        oclet::random(q, {.out = positions, .seed = 1, .distribution = OCLET_NORMAL});
        oclet::random(q, {.out = velocities, .seed = 2, .distribution = OCLET_NORMAL, .range = OCLET_AROUND(0, 0.15)});
        attract();
    }

    // One step of the leapfrog method. It only issues commands, so the host runs ahead of the device.
    void advance(float time_step) {
        add(velocities, accelerations, time_step / 2);
        add(positions, velocities, time_step);
        attract();
        add(velocities, accelerations, time_step / 2);
    }

    float energy() const {
        return oclet::reduce<float>(q, {.in = potentials, .expression = "x + mass * dot(v, v) / 2"},
                                    {{"mass", gravity.mass}, {"v", velocities}});
    }

    // The distance from the centre within which half the stars lie.
    float radius() const {
        const oclet::buffer<float> distances{oclet_context_of(q), positions.size(), {.scratch = true}};
        oclet::evaluate(q, {.out = distances, .expression = "length(at)"}, {{"at", positions}});
        oclet::sort(q, {.keys = distances});
        return q.read(distances.view(distances.size() / 2, 1))[0];
    }

  private:
    using vectors = oclet::buffer<oclet::vec3<float>>;

    void attract() {
        kernels.attract(q, positions.size(), accelerations, potentials, positions, gravity);
    }

    void add(const vectors &to, const vectors &rate, float time) {
        oclet::evaluate(q, {.out = to, .expression = "x + rate * time"}, {{"x", to}, {"rate", rate}, {"time", time}});
    }

    oclet::queue q;
    oclet::program_of<n_body_kernels> kernels;
    n_body_Gravity gravity;
    vectors positions, velocities, accelerations;
    oclet::buffer<float> potentials;
};

} // namespace

int main(int argc, char **argv) try {
    cloud stars{oclet::context{}, argc > 1 ? std::stoul(argv[1]) : 2048};
    const float at_first = stars.energy();
    for (int time = 0; time <= 5; time++) {
        std::printf("time %d: radius %.3f, energy %.5f\n", time, stars.radius(), stars.energy());
        for (int step = 0; step < 50; step++)
            stars.advance(0.02f);
    }
    const float drift = std::abs(stars.energy() / at_first - 1);
    std::printf("the energy changed by %.3f %%\n", 100 * drift);
    return drift < 0.01f ? 0 : 1;
} catch (const std::exception &failure) {
    std::fprintf(stderr, "n_body: %s\n", failure.what());
    return 1;
}
