// What the test programs share on the host.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "acl/acl.h"
#include "c_api/asc_simd.h"

#define CHECK(condition) (condition) || (printf("line %d: %s\n", __LINE__, #condition), exit(1), 0)

template <class T, size_t N>
T* on_device(const T (&values)[N])
{
    T* copy;
    aclrtMalloc((void**)&copy, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(copy, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
    return copy;
}

template <class T>
T* room_for(size_t count)
{
    T* room;
    aclrtMalloc((void**)&room, count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
    return room;
}

template <class T, size_t N>
void fetch(T (&values)[N], const void* from)
{
    aclrtSynchronizeDevice();
    aclrtMemcpy(values, sizeof values, from, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
}
