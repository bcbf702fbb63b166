// Call stacks. Each distinct one is sent once, and later messages refer to it by its number.
#include <pthread.h>

#include "runtime.h"

namespace ascsim {

// The chain of frame pointers ends wherever a library does not keep it, so each link is checked before it is read.
void Frames::add_callers(void** frame) {
    static thread_local char *host_low, *host_high;
    if (!core && !host_high) {
        pthread_attr_t attributes;
        size_t size = 0;
        if (pthread_getattr_np(pthread_self(), &attributes)) return;
        pthread_attr_getstack(&attributes, (void**)&host_low, &size);
        pthread_attr_destroy(&attributes);
        host_high = host_low + size;
    }
    char *low = core ? core->stack : host_low, *high = core ? core->stack + STACK_SIZE : host_high;
    const OnBehalfOf* client = core ? core->client : nullptr;
    int at = count;  // a local variable can stay in a register
    while (at < DEEPEST_SITE && (char*)frame >= low && (char*)(frame + 2) <= high && uintptr_t(frame) % 8 == 0) {
        if (client && frame == client->frame) {
            const CallStack& theirs = client->stack;
            for (int i = 0; i < theirs.count && at < DEEPEST_SITE; ++i) addresses[at++] = theirs.addresses[i];
            break;
        }
        addresses[at++] = uintptr_t(frame[1]);
        low = (char*)(frame + 2);
        frame = (void**)frame[0];
    }
    count = at;
}

int site_of(const Frames& frames) {
    uint64_t hash = 0;  // a sum, so that no frame's work waits for another's
    for (int i = 0; i < frames.count; ++i) hash += mixed(uint64_t(i + 1) << 56, frames.addresses[i]);
    static std::pair<uint64_t, int> recent[1024];
    auto& latest = recent[hash % std::size(recent)];
    if (hash && latest.first == hash) return latest.second;
    auto& known = lasting<std::unordered_map<uint64_t, int>, Frames>();
    auto [entry, is_new] = known.try_emplace(hash, known.size());
    if (is_new) {
        begin_message("site");
        for (int i = 0; i < frames.count; ++i) put(frames.addresses[i]);
        end_message();
    }
    latest = *entry;
    return entry->second;
}

__attribute__((noinline)) int site() {
    Frames frames;
    frames.add_callers((void**)__builtin_frame_address(0));
    return site_of(frames);
}

__attribute__((noinline)) CallStack call_stack() {
    Frames frames;
    frames.add_callers((void**)__builtin_frame_address(0));
    return frames;
}

OnBehalfOf::OnBehalfOf(const CallStack& stack, void* frame) : stack(stack), frame(frame) { core->client = this; }
OnBehalfOf::~OnBehalfOf() { core->client = nullptr; }

}  // namespace ascsim
