#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/opencl.h>

#include "opcts/gpu/imported.hpp"

namespace opcts::gpu::opencl {

/// Null on a machine with no OpenCL loader.
void* find_symbol(const char* name);

}  // namespace opcts::gpu::opencl

// Sends OpenCL-CLHPP's calls through find_symbol. The linker names a function that is missing here.
#define OPCTS_IMPORTED(name) \
  opcts::gpu::Imported<opcts::gpu::opencl::find_symbol, #name, decltype(name)>::call
#define clBuildProgram OPCTS_IMPORTED(clBuildProgram)
#define clCreateBuffer OPCTS_IMPORTED(clCreateBuffer)
#define clCreateCommandQueue OPCTS_IMPORTED(clCreateCommandQueue)
#define clCreateContext OPCTS_IMPORTED(clCreateContext)
#define clCreateKernel OPCTS_IMPORTED(clCreateKernel)
#define clCreateProgramWithSource OPCTS_IMPORTED(clCreateProgramWithSource)
#define clCreateSubBuffer OPCTS_IMPORTED(clCreateSubBuffer)
#define clEnqueueMapBuffer OPCTS_IMPORTED(clEnqueueMapBuffer)
#define clEnqueueNDRangeKernel OPCTS_IMPORTED(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer OPCTS_IMPORTED(clEnqueueReadBuffer)
#define clEnqueueUnmapMemObject OPCTS_IMPORTED(clEnqueueUnmapMemObject)
#define clEnqueueWriteBuffer OPCTS_IMPORTED(clEnqueueWriteBuffer)
#define clFinish OPCTS_IMPORTED(clFinish)
#define clGetCommandQueueInfo OPCTS_IMPORTED(clGetCommandQueueInfo)
#define clGetDeviceIDs OPCTS_IMPORTED(clGetDeviceIDs)
#define clGetDeviceInfo OPCTS_IMPORTED(clGetDeviceInfo)
#define clGetEventProfilingInfo OPCTS_IMPORTED(clGetEventProfilingInfo)
#define clGetKernelWorkGroupInfo OPCTS_IMPORTED(clGetKernelWorkGroupInfo)
#define clGetMemObjectInfo OPCTS_IMPORTED(clGetMemObjectInfo)
#define clGetPlatformIDs OPCTS_IMPORTED(clGetPlatformIDs)
#define clGetPlatformInfo OPCTS_IMPORTED(clGetPlatformInfo)
#define clGetProgramBuildInfo OPCTS_IMPORTED(clGetProgramBuildInfo)
#define clGetProgramInfo OPCTS_IMPORTED(clGetProgramInfo)
#define clReleaseCommandQueue OPCTS_IMPORTED(clReleaseCommandQueue)
#define clReleaseContext OPCTS_IMPORTED(clReleaseContext)
#define clReleaseDevice OPCTS_IMPORTED(clReleaseDevice)
#define clReleaseEvent OPCTS_IMPORTED(clReleaseEvent)
#define clReleaseKernel OPCTS_IMPORTED(clReleaseKernel)
#define clReleaseMemObject OPCTS_IMPORTED(clReleaseMemObject)
#define clReleaseProgram OPCTS_IMPORTED(clReleaseProgram)
#define clRetainCommandQueue OPCTS_IMPORTED(clRetainCommandQueue)
#define clRetainContext OPCTS_IMPORTED(clRetainContext)
#define clRetainDevice OPCTS_IMPORTED(clRetainDevice)
#define clRetainKernel OPCTS_IMPORTED(clRetainKernel)
#define clRetainMemObject OPCTS_IMPORTED(clRetainMemObject)
#define clSetKernelArg OPCTS_IMPORTED(clSetKernelArg)
#define clSetMemObjectDestructorCallback OPCTS_IMPORTED(clSetMemObjectDestructorCallback)
