# Cross-builds the host libraries with only g++-aarch64-linux-gnu: all that they need besides is headers.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(fmt_DIR ${CMAKE_CURRENT_LIST_DIR})
# Debian files some header-only packages under the build machine's architecture.
file(GLOB host_packages /usr/lib/*/cmake)
list(APPEND CMAKE_PREFIX_PATH ${host_packages})
