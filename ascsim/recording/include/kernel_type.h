#include "ascsim/cpp/operator/data_types.h"
