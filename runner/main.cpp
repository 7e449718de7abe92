#include "opcts/runner/cli/program.hpp"

int main(int argc, char** argv) { return opcts::runner::run_program(argc, argv); }
