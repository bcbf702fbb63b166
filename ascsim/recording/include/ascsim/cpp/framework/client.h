// How a vector core has its cube core work for it, once `REGIST_MATMUL_OBJ` has made that core a server.
//
// A request is a closure, which passes outside the chip's memories. The trace has a message for each, on the pipe that
// the vendor's code sends it on, so the cores are ordered as far as on a chip.
#pragma once

#include "ascsim/cpp/framework/buffers.h"
#include "ascsim/serving.h"

namespace ascsim::kfc {

constexpr int MOST_OBJECTS = 8, OPERANDS_OF_AN_OBJECT = 3;

enum Channel : uint8_t {
    REQUEST,
    STAGING_READ,  // the server has read all that was staged
    BOTH_READY,    // for a product that both vector cores ask for
    GM_WRITTEN,
    L1_FREE,
    L1_WRITTEN,
    L1_CHOSEN,                      // the server knows where operands from UB go
    DONE = 8,                       // plus the object's number
    UB_FREE = DONE + MOST_OBJECTS,  // the same
    TSCM = UB_FREE + MOST_OBJECTS,  // plus the buffer's number
};

// On the cube core, `sub_block` is the vector core at the other end.
inline void send(pipe_t pipe, int channel, int sub_block = 0) {
    issue("message_send", {pipe, channel, sub_block ? option("sub_block", sub_block) : Operand()});
}
inline void await(pipe_t pipe, int channel, int sub_block = 0) {
    issue("message_wait", {pipe, channel, sub_block ? option("sub_block", sub_block) : Operand()});
}

// Whom the server listens to after a request. It stays with a vector core whose result waits in L0C.
enum class Next { EITHER_CORE, SAME_CORE, AS_BEFORE, NO_MORE_FROM_THIS_CORE };

struct Request {
    virtual Next serve(int sub_block) = 0;
    virtual ~Request() = default;

    CallStack stack;
    Request* next = nullptr;
};

// What the cores of a block share.
struct Block {
    Request *first[2], *last[2];     // a queue for each vector core
    void* engines[MOST_OBJECTS][2];  // the server's, by object and vector core
};
inline Block& block() { return *static_cast<Block*>(block_storage(sizeof(Block))); }

// A vector core's side. Data between UB and the cube core is staged in a ring in the system's workspace.
struct Link {
    bool is_open;
    bool uses_ssbuf;  // on the 950: the scalar unit posts requests, and UB needs no staging
    int objects;
    bool has_posted;
    uint8_t* workspace;
    uint32_t staging_next;
    bool has_staged_operands;                           // since the ring last began
    Extent kept[MOST_OBJECTS * OPERANDS_OF_AN_OBJECT];  // staged operands that a later request needs
    int tscm_buffers;
};
inline Link& link() { return per_core<Link>(); }

// The vendor's client takes its id from the pipe. The last one keeps clear of a kernel that resets its pipe.
constexpr int POSTING_EVENT = 7;

inline void enqueue(Request* request, pipe_t pipe) {
    request->stack = call_stack();
    catch_up();  // or the server could commit itself to a request that this core is far from sending
    Request*& last = block().last[sub_block_idx];
    (last ? last->next : block().first[sub_block_idx]) = request;
    last = request;
    send(pipe, REQUEST);
}

// `serve` takes the number of the vector core, and returns a `Next`.
template <class Serve> Request* request_to(const Serve& serve) {
    struct Closure : Request {
        Serve body;
        Closure(const Serve& body) : body(body) {}
        Next serve(int sub_block) override { return body(sub_block); }
    };
    return new Closure(serve);
}

inline void wait_until_posted() {
    if (std::exchange(link().has_posted, false)) wait_event(AscendC::HardEvent::MTE3_S, POSTING_EVENT);
}

inline void post(Request* request) {
    if (link().uses_ssbuf) return enqueue(request, PIPE_S);
    wait_until_posted();
    set_and_wait(AscendC::HardEvent::S_MTE3);
    barrier(PIPE_MTE3);
    enqueue(request, PIPE_MTE3);
    set_event(AscendC::HardEvent::MTE3_S, POSTING_EVENT);
    link().has_posted = true;
}

inline void require_server(const char* what) {
    if (link().is_open) return;
    fail("constraint", Message("%s needs the Matmul library's server on the cube core", what),
         "call `REGIST_MATMUL_OBJ` first, in a kernel with both kinds of core and without `ASCENDC_CUBE_ONLY`");
}

// Before the ring begins again, all that was read from it must have been read.
inline void drain_staging() {
    set_and_wait(AscendC::HardEvent::MTE2_MTE3);
    if (!std::exchange(link().has_staged_operands, false)) return;
    post(request_to([](int sub_block) { return send(PIPE_MTE2, STAGING_READ, sub_block), Next::AS_BEFORE; }));
    await(PIPE_S, STAGING_READ);
}

// Returns room in this core's ring. With `kept`, nothing else gets that room until the extent is cleared.
inline uint8_t* take_staging(uint64_t bytes, Extent* kept = nullptr) {
    constexpr uint32_t ring = (IS_950 ? 248 : 320) * 1024;  // all vector cores' rings fit the system's workspace
    Link& own = link();
    if (!own.workspace) {
        fail("constraint", "this data passes through the system's workspace, and `REGIST_MATMUL_OBJ` was given none",
             "mark the kernel's workspace parameter `__kfc_workspace__`, and pass `GetSysWorkSpacePtr()`");
    }
    if (kept) *kept = {};
    uint64_t start = own.staging_next;
    for (bool has_wrapped = false, is_placed = false; !is_placed;) {
        if (start + bytes > ring) {
            if (std::exchange(has_wrapped, true)) {
                fail("limit", Message("the system's workspace has no room to pass on %lu more bytes of UB", bytes),
                     "use smaller tensors: each passes whole, whatever part of it is used");
            }
            drain_staging();
            start = 0;
        }
        is_placed = true;
        for (const Extent& other : own.kept) {
            if (other.address >= start + bytes || start >= other.address + other.bytes) continue;
            start = other.address + other.bytes, is_placed = false;
        }
    }
    Extent taken = take_bytes(start, bytes);
    own.staging_next = start;
    if (kept) *kept = taken;
    return own.workspace + (2 * block_idx + sub_block_idx) * ring + taken.address;
}

// The same for data that the server is to read, which the vector pipe may still be writing.
inline uint8_t* take_staging_for_operand(uint64_t bytes, Extent* kept = nullptr) {
    uint8_t* room = take_staging(bytes, kept);
    link().has_staged_operands = true;
    set_and_wait(AscendC::HardEvent::V_MTE3);
    return room;
}

// While it lives, copies to global memory may hold padding and unused parts of tensors, which nothing has written.
struct ExpectingUndefined {
    explicit ExpectingUndefined(bool is_on = true) : is_on(is_on) {
        if (is_on) issue("expect_undefined", {true});
    }
    ~ExpectingUndefined() {
        if (is_on) issue("expect_undefined", {false});
    }
    bool is_on;
};

// Has the cube core make a copy from global memory to L1.
template <class Load> void load_through_server(const Load& load) {
    require_server("a vector core's copy to L1");
    bool signals_apart = link().uses_ssbuf;
    if (signals_apart) send(PIPE_MTE3, GM_WRITTEN);
    post(request_to([=](int sub_block) {
        if (signals_apart) await(PIPE_MTE2, GM_WRITTEN, sub_block);
        load();
        set_and_wait(AscendC::HardEvent::MTE2_MTE1);
        return Next::EITHER_CORE;
    }));
}

// With SSBuffer, a `TSCM` queue that is filled from UB hands each buffer to the server, which hands it back at `End`.
inline void hand_over_tscm(AscendC::TBufType& buffer) {
    if (!link().uses_ssbuf) return;
    if (!buffer.channel) buffer.channel = TSCM + link().tscm_buffers++ % MOST_BUFFERS;
    send(PIPE_MTE3, buffer.channel);
}

inline void take_back_tscm(AscendC::TBufType& buffer) {
    if (buffer.channel) await(PIPE_MTE3, buffer.channel);
}

}  // namespace ascsim::kfc
