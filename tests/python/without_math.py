"""For a package that was built without oclet-math. scripts/test-python names this file, which pytest does not find."""
import numpy as np
import pytest
from expect import same

import oclet


def test_a_kernel_runs(ctx):
    x = ctx.buffer(np.float32([1, 2]))
    ctx.build("kernel void scale(global float *x, float a) { x[get_global_id(0)] *= a; }").scale(2, x, 3)
    same(x, np.float32([3, 6]))


@pytest.mark.parametrize("call", ["ctx.matmul(x, x)", "ctx.rfft(x)"])
def test_the_error_says_what_to_install(ctx, call):
    with pytest.raises(oclet.Error, match="libclblast-dev"):
        eval(call, {"ctx": ctx, "x": np.ones((2, 2))})
