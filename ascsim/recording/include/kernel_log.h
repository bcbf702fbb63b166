#include "ascsim/cpp/operator/log.h"
