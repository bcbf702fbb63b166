"""From syntax trees to typed values, and from a call's operands to its overload."""
