//! The dispatch table, in the order of `cl_icd_dispatch` in OpenCL 3.1. No slot is empty, since loaders call
//! them unchecked.

use super::api::{self, Handle, NULL, Status};
use super::errors::*;
use super::explain::needs_hardware;
use super::{contexts, devices, platforms, programs, queues};

/// An argument that fills a word or less. Those that are ignored must still be declared, because the status
/// comes after them, and because on 32-bit Windows the function takes them off the stack.
type W = usize;
/// A bitfield, which has 64 bits everywhere.
type B = u64;

#[repr(transparent)]
pub struct Entry(*const ());

// SAFETY: it is the address of a function.
unsafe impl Sync for Entry {}

macro_rules! own {
    ($name:ident, $function:path) => {
        Entry($function as _)
    };
}

/// A function that only returns this error.
macro_rules! fails {
    ($name:ident($($argument:ident)*), $error:ident) => {{
        extern "system" fn entry($(_: $argument),*) -> Status {
            needs_hardware(stringify!($name), $error)
        }
        Entry(entry as _)
    }};
}

/// A function that returns null, and this error through one further argument.
macro_rules! gives_null {
    ($name:ident($($argument:ident)*), $error:ident) => {{
        unsafe extern "system" fn entry($(_: $argument,)* status: *mut Status) -> Handle {
            unsafe { api::created(status, || Err(needs_hardware(stringify!($name), $error))) }
        }
        Entry(entry as _)
    }};
}

/// It has no way to give a status.
extern "system" fn svm_alloc(_: W, _: B, _: W, _: W) -> Handle {
    needs_hardware("clSVMAlloc", CL_MEM_OBJECT_ALLOCATION_FAILURE);
    NULL
}

/// Nothing was allocated, so the pointer can only be null.
extern "system" fn svm_free(_: W, _: W) {}

#[rustfmt::skip]
pub static DISPATCH: [Entry; 150] = [
    own!(clGetPlatformIDs, platforms::list),
    own!(clGetPlatformInfo, platforms::info),
    own!(clGetDeviceIDs, devices::list),
    own!(clGetDeviceInfo, devices::info),
    own!(clCreateContext, contexts::create),
    own!(clCreateContextFromType, contexts::create_from_type),
    own!(clRetainContext, contexts::retain),
    own!(clReleaseContext, contexts::release),
    own!(clGetContextInfo, contexts::info),
    own!(clCreateCommandQueue, queues::create),
    own!(clRetainCommandQueue, queues::retain),
    own!(clReleaseCommandQueue, queues::release),
    own!(clGetCommandQueueInfo, queues::info),
    fails!(clSetCommandQueueProperty(W B W W), CL_INVALID_OPERATION),
    gives_null!(clCreateBuffer(W B W W), CL_MEM_OBJECT_ALLOCATION_FAILURE),
    gives_null!(clCreateImage2D(W B W W W W W), CL_MEM_OBJECT_ALLOCATION_FAILURE),
    gives_null!(clCreateImage3D(W B W W W W W W W), CL_MEM_OBJECT_ALLOCATION_FAILURE),
    fails!(clRetainMemObject(W), CL_INVALID_MEM_OBJECT),
    fails!(clReleaseMemObject(W), CL_INVALID_MEM_OBJECT),
    own!(clGetSupportedImageFormats, contexts::image_formats),
    fails!(clGetMemObjectInfo(W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clGetImageInfo(W W W W W), CL_INVALID_MEM_OBJECT),
    gives_null!(clCreateSampler(W W W W), CL_OUT_OF_RESOURCES),
    fails!(clRetainSampler(W), CL_INVALID_SAMPLER),
    fails!(clReleaseSampler(W), CL_INVALID_SAMPLER),
    fails!(clGetSamplerInfo(W W W W W), CL_INVALID_SAMPLER),
    own!(clCreateProgramWithSource, programs::create_with_source),
    own!(clCreateProgramWithBinary, programs::create_with_binary),
    own!(clRetainProgram, programs::retain),
    own!(clReleaseProgram, programs::release),
    own!(clBuildProgram, programs::build),
    own!(clUnloadCompiler, platforms::unload_compiler),
    own!(clGetProgramInfo, programs::info),
    own!(clGetProgramBuildInfo, programs::build_info),
    gives_null!(clCreateKernel(W W), CL_INVALID_PROGRAM_EXECUTABLE),
    fails!(clCreateKernelsInProgram(W W W W), CL_INVALID_PROGRAM_EXECUTABLE),
    fails!(clRetainKernel(W), CL_INVALID_KERNEL),
    fails!(clReleaseKernel(W), CL_INVALID_KERNEL),
    fails!(clSetKernelArg(W W W W), CL_INVALID_KERNEL),
    fails!(clGetKernelInfo(W W W W W), CL_INVALID_KERNEL),
    fails!(clGetKernelWorkGroupInfo(W W W W W W), CL_INVALID_KERNEL),
    fails!(clWaitForEvents(W W), CL_INVALID_EVENT),
    fails!(clGetEventInfo(W W W W W), CL_INVALID_EVENT),
    fails!(clRetainEvent(W), CL_INVALID_EVENT),
    fails!(clReleaseEvent(W), CL_INVALID_EVENT),
    fails!(clGetEventProfilingInfo(W W W W W), CL_INVALID_EVENT),
    own!(clFlush, queues::drain),
    own!(clFinish, queues::drain),
    fails!(clEnqueueReadBuffer(W W W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueWriteBuffer(W W W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueCopyBuffer(W W W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueReadImage(W W W W W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueWriteImage(W W W W W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueCopyImage(W W W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueCopyImageToBuffer(W W W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueCopyBufferToImage(W W W W W W W W W), CL_INVALID_MEM_OBJECT),
    gives_null!(clEnqueueMapBuffer(W W W B W W W W W), CL_INVALID_MEM_OBJECT),
    gives_null!(clEnqueueMapImage(W W W B W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueUnmapMemObject(W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueNDRangeKernel(W W W W W W W W W), CL_INVALID_KERNEL),
    fails!(clEnqueueTask(W W W W W), CL_INVALID_KERNEL),
    fails!(clEnqueueNativeKernel(W W W W W W W W W W), CL_INVALID_OPERATION),
    fails!(clEnqueueMarker(W W), CL_OUT_OF_RESOURCES),
    fails!(clEnqueueWaitForEvents(W W W), CL_INVALID_EVENT),
    own!(clEnqueueBarrier, queues::drain),
    own!(clGetExtensionFunctionAddress, super::function),
    gives_null!(clCreateFromGLBuffer(W B W), CL_INVALID_OPERATION),
    gives_null!(clCreateFromGLTexture2D(W B W W W), CL_INVALID_OPERATION),
    gives_null!(clCreateFromGLTexture3D(W B W W W), CL_INVALID_OPERATION),
    gives_null!(clCreateFromGLRenderbuffer(W B W), CL_INVALID_OPERATION),
    fails!(clGetGLObjectInfo(W W W), CL_INVALID_MEM_OBJECT),
    fails!(clGetGLTextureInfo(W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueAcquireGLObjects(W W W W W W), CL_INVALID_OPERATION),
    fails!(clEnqueueReleaseGLObjects(W W W W W W), CL_INVALID_OPERATION),
    fails!(clGetGLContextInfoKHR(W W W W W), CL_INVALID_OPERATION),
    fails!(clGetDeviceIDsFromD3D10KHR(W W W W W W W), CL_INVALID_OPERATION),
    gives_null!(clCreateFromD3D10BufferKHR(W B W), CL_INVALID_OPERATION),
    gives_null!(clCreateFromD3D10Texture2DKHR(W B W W), CL_INVALID_OPERATION),
    gives_null!(clCreateFromD3D10Texture3DKHR(W B W W), CL_INVALID_OPERATION),
    fails!(clEnqueueAcquireD3D10ObjectsKHR(W W W W W W), CL_INVALID_OPERATION),
    fails!(clEnqueueReleaseD3D10ObjectsKHR(W W W W W W), CL_INVALID_OPERATION),
    fails!(clSetEventCallback(W W W W), CL_INVALID_EVENT),
    gives_null!(clCreateSubBuffer(W B W W), CL_INVALID_MEM_OBJECT),
    fails!(clSetMemObjectDestructorCallback(W W W), CL_INVALID_MEM_OBJECT),
    gives_null!(clCreateUserEvent(W), CL_OUT_OF_RESOURCES),
    fails!(clSetUserEventStatus(W W), CL_INVALID_EVENT),
    fails!(clEnqueueReadBufferRect(W W W W W W W W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueWriteBufferRect(W W W W W W W W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueCopyBufferRect(W W W W W W W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clCreateSubDevicesEXT(W W W W W), CL_OUT_OF_RESOURCES),
    own!(clRetainDeviceEXT, devices::keep),
    own!(clReleaseDeviceEXT, devices::keep),
    gives_null!(clCreateEventFromGLsyncKHR(W W), CL_INVALID_OPERATION),
    fails!(clCreateSubDevices(W W W W W), CL_OUT_OF_RESOURCES),
    own!(clRetainDevice, devices::keep),
    own!(clReleaseDevice, devices::keep),
    gives_null!(clCreateImage(W B W W W), CL_MEM_OBJECT_ALLOCATION_FAILURE),
    gives_null!(clCreateProgramWithBuiltInKernels(W W W W), CL_OUT_OF_RESOURCES),
    own!(clCompileProgram, programs::compile),
    gives_null!(clLinkProgram(W W W W W W W W), CL_LINK_PROGRAM_FAILURE),
    own!(clUnloadPlatformCompiler, platforms::unload_compiler_of),
    fails!(clGetKernelArgInfo(W W W W W W), CL_INVALID_KERNEL),
    fails!(clEnqueueFillBuffer(W W W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueFillImage(W W W W W W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueMigrateMemObjects(W W W B W W W), CL_INVALID_MEM_OBJECT),
    fails!(clEnqueueMarkerWithWaitList(W W W W), CL_OUT_OF_RESOURCES),
    fails!(clEnqueueBarrierWithWaitList(W W W W), CL_OUT_OF_RESOURCES),
    own!(clGetExtensionFunctionAddressForPlatform, super::function_for_platform),
    gives_null!(clCreateFromGLTexture(W B W W W), CL_INVALID_OPERATION),
    fails!(clGetDeviceIDsFromD3D11KHR(W W W W W W W), CL_INVALID_OPERATION),
    gives_null!(clCreateFromD3D11BufferKHR(W B W), CL_INVALID_OPERATION),
    gives_null!(clCreateFromD3D11Texture2DKHR(W B W W), CL_INVALID_OPERATION),
    gives_null!(clCreateFromD3D11Texture3DKHR(W B W W), CL_INVALID_OPERATION),
    gives_null!(clCreateFromDX9MediaSurfaceKHR(W B W W W), CL_INVALID_OPERATION),
    fails!(clEnqueueAcquireD3D11ObjectsKHR(W W W W W W), CL_INVALID_OPERATION),
    fails!(clEnqueueReleaseD3D11ObjectsKHR(W W W W W W), CL_INVALID_OPERATION),
    fails!(clGetDeviceIDsFromDX9MediaAdapterKHR(W W W W W W W W), CL_INVALID_OPERATION),
    fails!(clEnqueueAcquireDX9MediaSurfacesKHR(W W W W W W), CL_INVALID_OPERATION),
    fails!(clEnqueueReleaseDX9MediaSurfacesKHR(W W W W W W), CL_INVALID_OPERATION),
    gives_null!(clCreateFromEGLImageKHR(W W W B W), CL_INVALID_OPERATION),
    fails!(clEnqueueAcquireEGLObjectsKHR(W W W W W W), CL_INVALID_OPERATION),
    fails!(clEnqueueReleaseEGLObjectsKHR(W W W W W W), CL_INVALID_OPERATION),
    gives_null!(clCreateEventFromEGLSyncKHR(W W W), CL_INVALID_OPERATION),
    own!(clCreateCommandQueueWithProperties, queues::create_with_properties),
    gives_null!(clCreatePipe(W B W W W), CL_MEM_OBJECT_ALLOCATION_FAILURE),
    fails!(clGetPipeInfo(W W W W W), CL_INVALID_MEM_OBJECT),
    own!(clSVMAlloc, svm_alloc),
    own!(clSVMFree, svm_free),
    fails!(clEnqueueSVMFree(W W W W W W W W), CL_OUT_OF_RESOURCES),
    fails!(clEnqueueSVMMemcpy(W W W W W W W W), CL_OUT_OF_RESOURCES),
    fails!(clEnqueueSVMMemFill(W W W W W W W W), CL_OUT_OF_RESOURCES),
    fails!(clEnqueueSVMMap(W W B W W W W W), CL_OUT_OF_RESOURCES),
    fails!(clEnqueueSVMUnmap(W W W W W), CL_OUT_OF_RESOURCES),
    gives_null!(clCreateSamplerWithProperties(W W), CL_OUT_OF_RESOURCES),
    fails!(clSetKernelArgSVMPointer(W W W), CL_INVALID_KERNEL),
    fails!(clSetKernelExecInfo(W W W W), CL_INVALID_KERNEL),
    fails!(clGetKernelSubGroupInfoKHR(W W W W W W W W), CL_INVALID_KERNEL),
    gives_null!(clCloneKernel(W), CL_INVALID_KERNEL),
    gives_null!(clCreateProgramWithIL(W W W), CL_OUT_OF_RESOURCES),
    fails!(clEnqueueSVMMigrateMem(W W W W B W W W), CL_OUT_OF_RESOURCES),
    fails!(clGetDeviceAndHostTimer(W W W), CL_OUT_OF_RESOURCES),
    fails!(clGetHostTimer(W W), CL_OUT_OF_RESOURCES),
    fails!(clGetKernelSubGroupInfo(W W W W W W W W), CL_INVALID_KERNEL),
    fails!(clSetDefaultDeviceCommandQueue(W W W), CL_INVALID_OPERATION),
    fails!(clSetProgramReleaseCallback(W W W), CL_INVALID_OPERATION),
    fails!(clSetProgramSpecializationConstant(W W W W), CL_INVALID_OPERATION),
    gives_null!(clCreateBufferWithProperties(W W B W W), CL_MEM_OBJECT_ALLOCATION_FAILURE),
    gives_null!(clCreateImageWithProperties(W W B W W W), CL_MEM_OBJECT_ALLOCATION_FAILURE),
    own!(clSetContextDestructorCallback, contexts::on_destruction),
    fails!(clGetKernelSuggestedLocalWorkSize(W W W W W W), CL_INVALID_KERNEL),
];
