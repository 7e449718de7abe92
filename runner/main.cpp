#include <malloc.h>

#include "opcts/runner/cli/program.hpp"

int main(int argc, char** argv) {
#ifdef __GLIBC__
  // Each case frees what the next one needs. Handing it back to the system would cost a fault for every page.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
  return opcts::runner::run_program(argc, argv);
}
