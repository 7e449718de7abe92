#pragma once

// Compiles a function for wider vectors too, and lets the loader pick the copy that the CPU can run.
// clang 14 cannot do so for a template, and a sanitizer has not started yet when the loader picks.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define OPCTS_WIDE_VECTORS [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#else
#define OPCTS_WIDE_VECTORS
#endif
