// Oclet for C++20. This header gathers the core, in reading order.
//
//     oclet::context ctx;
//     oclet::queue q{ctx};
//     auto program = oclet::program::from_source(ctx, text);
//     oclet::buffer<float> x{ctx, std::vector<float>{1, 2, 3}};
//     q.run(program["scale"], x.size(), x, 2);
//     std::vector<float> result = q.read(x);
//
// Each function here calls the C function of the same name, whose header states the contract, and throws oclet::error
// if that fails. Options are the C descriptors themselves, written in place: {.label = "heights", .scratch = true}.
#ifndef OCLET_OCLET_HPP
#define OCLET_OCLET_HPP

#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) < 202002L
#error "<oclet/oclet.hpp> needs C++20; <oclet/oclet.h> needs only C++17"
#endif

#include <oclet/cxx/element.hpp>
#include <oclet/cxx/error.hpp>
#include <oclet/cxx/handle.hpp>

#include <oclet/cxx/context.hpp>
#include <oclet/cxx/event.hpp>

#include <oclet/cxx/buffer.hpp>
#include <oclet/cxx/host_memory.hpp>
#include <oclet/cxx/image.hpp>

#include <oclet/cxx/launch.hpp>
#include <oclet/cxx/program.hpp>
#include <oclet/cxx/queue.hpp>
#include <oclet/cxx/wrapper.hpp>

#include <oclet/cxx/algo.hpp>

// Leaving a field out of a descriptor asks for its default. In C++, unlike C, -Wextra warns of every such field at the
// caller's own line. To keep that warning, include this header between a diagnostic push and pop.
#if OCLET_GNU_
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

#endif
