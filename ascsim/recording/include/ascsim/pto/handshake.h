// The two cross-core flags that guard a buffer between a cube core and its vector cores, and PTO's helpers around them.
#pragma once

#include "ascsim/kernels.h"
#include "ascsim/pto/sync.h"

namespace ascsim {

// `flag` says that the buffer is full, and the flag after it that it is free.
struct Handshake {
    int flag;
    bool to_cube;
    bool is_in_gm;         // or else in the consumer's own memory, which only the 950 can do
    bool is_split = true;  // both vector cores take part

    bool is_producer() const { return on_cube_core != to_cube; }

    // Both kinds of core construct and destroy a fifo, so PTO leaves these two out on the other kind.
    void allocate() const {
        if (is_producer()) await(producing_pipe(), flag + 1);
    }
    void free() const {
        if (is_producer()) return;
        signal(!IS_950 || (is_in_gm && !to_cube) ? PIPE_MTE2 : reading_pipe(), flag + 1);
    }

    void record() const {
        if (!is_producer()) fail("not-simulated", "`record()` on the consumer's kind of core", ON_ONE_KIND);
        signal(producing_pipe(), flag);
    }
    void wait() const {
        if (is_producer()) fail("not-simulated", "`wait()` on the producer's kind of core", ON_ONE_KIND);
        await(is_in_gm ? PIPE_MTE2 : reading_pipe(), flag);
    }

private:
    static constexpr const char* ON_ONE_KIND = "call it under `#ifdef __DAV_CUBE__` or `#ifdef __DAV_VEC__`";

    pipe_t producing_pipe() const { return to_cube ? PIPE_MTE3 : PIPE_FIX; }
    pipe_t reading_pipe() const { return to_cube ? PIPE_MTE1 : PIPE_V; }

    void with_each_partner(const char* call, pipe_t pipe, int id) const {
        issue(call, {pipe, id});
        if (on_cube_core && is_split) issue(call, {pipe, id + SECOND_VECTOR_CORE});
    }
    void signal(pipe_t pipe, int id) const {
        if (IS_950) return with_each_partner("asc_sync_intra_arrive", pipe, id);
        issue("asc_sync_block_arrive", {pipe, id});
    }
    void await(pipe_t pipe, int id) const {
        if (IS_950) return with_each_partner("asc_sync_intra_wait", pipe, id);
        issue("asc_sync_block_wait", {PIPE_S, id});
    }
};

}  // namespace ascsim
