// The vector unit's calls on tensors.
#pragma once
