// What a packaged operator's entry point uses: tiling data, tiling keys and kinds of kernel.
#pragma once
