// `REGIST_MATMUL_OBJ`, and the name `Matmul`. Both depend on whether the source has defined `ASCENDC_CUBE_ONLY`.
#pragma once

#include <new>

#include "ascsim/cpp/libraries/matmul/matmul.h"

// That header brings the basic API, so it comes first.
#include "ascsim/cpp/libraries/matmul/vector/client.h"

namespace ascsim::matmul {

// Calls `act` with each object, and with the tiling that follows it among the macro's operands, or with null.
template <class Act> void for_objects(const Act&) {}
template <class Act, class Object> void for_objects(const Act& act, Object& object) { act(object, nullptr); }
template <class Act, class Object, class Second, class... Rest>
void for_objects(const Act& act, Object& object, Second&& second, Rest&&... rest) {
    if constexpr (!std::is_class_v<std::remove_reference_t<Second>>) {  // `is_pointer` misses a `__restrict` one
        act(object, (const TCubeTiling*)second);
        for_objects(act, rest...);
    } else {
        act(object, nullptr);
        for_objects(act, second, rest...);
    }
}

template <class... Operands> void init_objects(Operands&&... operands) {
    for_objects([](auto& object, const TCubeTiling* tiling) { object.Init(tiling); }, operands...);
}

// Opens the objects on this core, and returns whether the cube core is to be a server.
template <class... Operands> bool open_objects(bool asks_for_ssbuf, Operands&&... operands) {
    Cores cores = cores_of_block();
    if (!cores.cubes || !cores.vectors) {
        fail(
            "constraint",
            Message("this kernel has no %s cores, so its Matmul would never end", cores.cubes ? "vector" : "cube"),
            cores.cubes ? "define `ASCENDC_CUBE_ONLY` before the library's header" : "mark the kernel `__mix__(1, 2)`");
    }
    kfc::Link& link = kfc::link();
    link.uses_ssbuf = IS_950 && asks_for_ssbuf && cores.vectors == 2, link.objects = 0;
    bool has_server = true;
    auto open = [&](auto& object, const TCubeTiling* given) {
        int number = link.objects++;
        if (number == kfc::MOST_OBJECTS) fail("limit", Message("a kernel may register %d Matmul objects", number));
        TCubeTiling tiling = object.whole_tiling(given);
        object.worker.open(number, tiling, link.uses_ssbuf);
        has_server &= !object.kind.config.enableMixDualMaster;
        for (int vector_core = 0; on_cube_core && vector_core < cores.vectors; ++vector_core) {
            void* room = per_core<Services>().room[number][vector_core];
            kfc::block().engines[number][vector_core] =
                new (room) Service(object.kind, number, vector_core, link.uses_ssbuf);
            service(number, vector_core).init(tiling);
        }
    };
    for_objects(open, operands...);
    return has_server;
}

// Returns false at once if the kernel's code goes on on this core.
template <class... Operands> bool start_matmul_server(bool asks_for_ssbuf, Operands&&... operands) {
    if (!on_cube_core || !open_objects(asks_for_ssbuf, operands...)) return false;
    for (int each = 0; kfc::link().uses_ssbuf && each < 2; ++each) kfc::send(PIPE_S, kfc::L1_CHOSEN, each);
    serve_clients();
    return true;
}

// At the end of the macro's scope, a vector core tells the server that it has no more requests.
struct Connection {
    ~Connection() {
        if (!std::exchange(kfc::link().is_open, false)) return;
        kfc::wait_until_posted();
        kfc::enqueue(kfc::request_to([](int) { return Next::NO_MORE_FROM_THIS_CORE; }), PIPE_S);
    }
};

template <class... Operands>
Connection start_matmul_client(void* workspace, bool asks_for_ssbuf, Operands&&... operands) {
    kfc::Link& link = kfc::link();
    if (on_cube_core || !open_objects(asks_for_ssbuf, operands...)) return {};
    link.is_open = true, link.workspace = static_cast<uint8_t*>(workspace);
    if (link.uses_ssbuf) {
        kfc::await(PIPE_S, kfc::L1_CHOSEN), catch_up();
    } else if (!workspace) {
        report("warning", "constraint",
               "on a chip, Matmul's messages pass through the system's workspace, and this one is null",
               "mark the kernel's workspace parameter `__kfc_workspace__`, and pass `GetSysWorkSpacePtr()`");
    }
    return {};
}

}  // namespace ascsim::matmul

namespace AscendC {

// Nothing of ascsim's messages lies in the workspace.
inline void clearWorkspace(uint8_t*) {}

template <class A, class B, class C, class Bias = C, const auto& Config = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
#ifdef ASCENDC_CUBE_ONLY
using Matmul = MatmulImpl<A, B, C, Bias, Config, Callbacks, MATMUL_POLICY>;
#else
using Matmul = MatmulClient<A, B, C, Bias, Config, Callbacks, MATMUL_POLICY>;
#endif

}  // namespace AscendC

#if defined(ENABLE_CV_COMM_VIA_SSBUF) && ENABLE_CV_COMM_VIA_SSBUF
#define ASCSIM_SSBUF true
#else
#define ASCSIM_SSBUF false
#endif

#ifdef ASCENDC_CUBE_ONLY
#define REGIST_CUBE_OBJ(pipe, workspace, ...) \
    if (!::ascsim::runs_on_cube()) return;    \
    (void)(pipe), ::ascsim::matmul::init_objects(__VA_ARGS__)
#else
#define REGIST_CUBE_OBJ(pipe, workspace, ...)                                                   \
    if ((void)(pipe), ::ascsim::matmul::start_matmul_server(ASCSIM_SSBUF, __VA_ARGS__)) return; \
    auto ascsim_connection = ::ascsim::matmul::start_matmul_client((void*)(workspace), ASCSIM_SSBUF, __VA_ARGS__)
#endif

#define REGIST_MATMUL_OBJ REGIST_CUBE_OBJ
#define REGIST_MATMUL_OBJ_STATIC REGIST_CUBE_OBJ
