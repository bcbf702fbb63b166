// The 950's `Reg` namespace.
#pragma once
