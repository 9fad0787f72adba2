"""The word taggers that CuPUL was published with."""
