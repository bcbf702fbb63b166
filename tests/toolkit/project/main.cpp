// The host, for the system's own compiler.
#include <cstdio>
#include <string>

#include "acl/acl.h"

void run_first(int* out, bool is_ordered);
extern "C" void run_twins(int* out);

void print(const int* out) {
    int values[64];
    aclrtSynchronizeDevice();
    aclrtMemcpy(values, sizeof values, out, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("%d %d\n", values[0], values[32]);
}

int main(int, char** arguments) {
    std::string mode = arguments[1];
    int* out;
    aclrtMalloc((void**)&out, 64 * sizeof(int), ACL_MEM_MALLOC_HUGE_FIRST);
    run_first(out, mode != "race");
    print(out);
    run_twins(out);
    print(out);
    while (mode == "endless") aclrtSynchronizeDevice();
    return mode == "fail" ? 3 : 0;
}
