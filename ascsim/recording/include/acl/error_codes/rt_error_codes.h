// The statuses of the runtime below ACL, which ACL's calls pass on.
#pragma once

constexpr int ACL_RT_SUCCESS = 0;
constexpr int ACL_ERROR_RT_PARAM_INVALID = 107000, ACL_ERROR_RT_INVALID_DEVICEID = 107001;
constexpr int ACL_ERROR_RT_FEATURE_NOT_SUPPORT = 207000, ACL_ERROR_RT_MEMORY_ALLOCATION = 207001;
constexpr int ACL_ERROR_RT_EVENT_NOT_COMPLETE = 507006;
