#include "acl/acl_base.h"
