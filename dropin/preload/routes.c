// SPDX-License-Identifier: MIT
#include "dropin/preload/routes.h"

atomic_bool serves_libc, serves_openssl;
