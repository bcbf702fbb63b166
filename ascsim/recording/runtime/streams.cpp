// The ACL calls for streams and events. All work has run when its call returns, so they only tell Python of the order.
#include "host.h"
#include "runtime/rt.h"

namespace ascsim {
namespace {

template <class... Fields> aclError create(void** handle, const char* kind, Fields... fields) {
    if (!handle) return failed(ACL_ERROR_INVALID_PARAM);
    *handle = reinterpret_cast<void*>(ask(kind, fields...).at(0));
    return ACL_SUCCESS;
}

// The answer lists the copies of pinned memory that the host has then waited for.
template <class... Fields> aclError wait_for(const char* kind, Fields... fields) {
    std::lock_guard lock(device_lock);
    end_copies_of_pinned(ask(kind, fields...));
    return ACL_SUCCESS;
}

template <class... Fields> aclError use_event(const char* kind, aclrtEvent event, Fields... fields) {
    if (!event) return failed(ACL_ERROR_INVALID_PARAM);
    ask(kind, number_of(event), fields...);
    return ACL_SUCCESS;
}

}  // namespace

extern "C" {

aclError aclrtSynchronizeDevice() { return wait_for("sync_device"); }
aclError aclrtSynchronizeDeviceWithTimeout(int32_t) { return aclrtSynchronizeDevice(); }

aclError aclrtCreateStream(aclrtStream* stream) { return create(stream, "create_stream"); }

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t flags) {
    if (flags & ~(ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC | ACL_STREAM_HUGE)) {
        fail("not-simulated", "ascsim does not model a stream with these flags", "call `aclrtCreateStream`");
    }
    return aclrtCreateStream(stream);
}

aclError aclrtSetStreamFailureMode(aclrtStream, uint64_t) { return ACL_SUCCESS; }  // a failure ends the recording
aclError aclrtSynchronizeStream(aclrtStream stream) { return wait_for("sync_stream", number_of(stream)); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) { return aclrtSynchronizeStream(stream); }

// A host that is told of the end has waited for it.
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
    if (!status) return failed(ACL_ERROR_INVALID_PARAM);
    *status = ACL_STREAM_STATUS_COMPLETE;
    return aclrtSynchronizeStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
    return stream ? wait_for("destroy_stream", number_of(stream)) : failed(ACL_ERROR_INVALID_PARAM);
}

rtError_t rtStreamCreate(rtStream_t* stream, int32_t) { return aclrtCreateStream(stream); }
rtError_t rtStreamSynchronize(rtStream_t stream) { return aclrtSynchronizeStream(stream); }
rtError_t rtStreamDestroy(rtStream_t stream) { return aclrtDestroyStream(stream); }

// The field says whether a wait for it does nothing until it has been recorded.
aclError aclrtCreateEvent(aclrtEvent* event) { return create(event, "create_event", false); }
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t) { return create(event, "create_event", false); }
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t) { return create(event, "create_event", true); }

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    return use_event("record_event", event, number_of(stream));
}
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    return use_event("wait_event", event, number_of(stream));
}
aclError aclrtResetEvent(aclrtEvent event, aclrtStream) { return use_event("reset_event", event); }
aclError aclrtDestroyEvent(aclrtEvent event) { return use_event("destroy_event", event); }

aclError aclrtSynchronizeEvent(aclrtEvent event) {
    return event ? wait_for("sync_event", number_of(event)) : failed(ACL_ERROR_INVALID_PARAM);
}
aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t) { return aclrtSynchronizeEvent(event); }

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
    if (!status) return failed(ACL_ERROR_INVALID_PARAM);
    *status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
    return aclrtSynchronizeEvent(event);
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
    if (!milliseconds || !start || !end) return failed(ACL_ERROR_INVALID_PARAM);
    ask("elapsed_time");
    *milliseconds = 0;
    return ACL_SUCCESS;
}

}  // extern "C"

}  // namespace ascsim
