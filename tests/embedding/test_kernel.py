"""The tile kernel against Eq. 9, for each kind of CPU."""

import inspect
import subprocess
import sys

import numba
import numpy as np
import pytest
import tile_reference
from llvmlite import binding, ir
from tile_reference import RATE, ROWS, SIZES, check, example, reference

from command import environment
from wikined.embedding import products
from wikined.embedding.precision import BFLOAT
from wikined.embedding.simd import FLOAT, INDEX, INT, Buffer, Emitter, Registers
from wikined.embedding.training import kernel

ARM = "aarch64-unknown-linux-gnu"


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_kernel_follows_equation_9(size):
    check(*size)


@pytest.mark.slow
def test_kernel_compiled_for_avx2():
    features = binding.get_host_cpu_features()
    if not (features.get("avx2") and features.get("fma")):
        pytest.skip("this CPU has no AVX2")
    target = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma"}
    command = [sys.executable, tile_reference.__file__]
    assert subprocess.check_output(command, env=environment(target), text=True) == "8\n"


@pytest.mark.slow
def test_kernel_with_the_register_blocks_of_neon(monkeypatch):
    neon = Registers.of(ARM, "+neon")
    monkeypatch.setattr(Registers, "of", lambda triple, features: neon)
    monkeypatch.setattr(kernel, "_train", numba.njit(kernel._train.py_func))  # past the cache
    for size in SIZES:
        check(*size)


@pytest.mark.parametrize(
    ("emit", "number"),
    [
        (products.emit_scores, FLOAT),
        (products.emit_scores, BFLOAT),
        (products.emit_steps, FLOAT),
        (products.emit_updates, FLOAT),
        (products.emit_updates, BFLOAT),
    ],
)
def test_products_compile_to_neon_instructions(emit, number):
    names = list(inspect.signature(emit).parameters)[1:]
    scalars = {"dim": INDEX, "positives": INDEX, "output_count": INDEX, "rate": FLOAT}
    scalars["random"] = INDEX
    items = {
        **dict.fromkeys(["matrix", "left", "right"], number),
        "scores": FLOAT,
        "steps": FLOAT,
        "saved": FLOAT,
        "pairs": ir.IntType(8),
    }
    kinds = [scalars.get(name) or items.get(name, INT).as_pointer() for name in names]
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), [*kinds, INDEX, INDEX]), "tile")
    builder = ir.IRBuilder(function.append_basic_block())
    arguments = [
        value if name in scalars else Buffer(value, function.args[-2:])
        for name, value in zip(names, function.args, strict=False)
    ]
    emit(Emitter(builder, Registers.of(ARM, "+neon")), *arguments)
    builder.ret_void()

    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    try:
        machine = binding.Target.from_triple(ARM).create_target_machine(features="+neon", opt=0)
    except RuntimeError:
        pytest.skip("this llvmlite cannot compile for ARM")
    assembly = machine.emit_assembly(binding.parse_assembly(str(module)))
    assert any("fmla" in line and ".4s" in line for line in assembly.splitlines())


def test_rows_beyond_four_billion_numbers(tmp_path):
    small, tiles = example(500, 5, 4, 3)
    expected, _ = reference(small, tiles, RATE)
    skipped = 2**32 // small.shape[1] + 1
    shape = (skipped + len(small), small.shape[1])
    sparse = np.asarray(np.memmap(tmp_path / "matrix", np.float32, "w+", shape=shape))
    (tmp_path / "matrix").unlink()
    sparse[skipped:] = small
    far = tiles._replace(inputs=tiles.inputs + skipped, outputs=tiles.outputs + skipped)
    kernel.train_tiles(sparse, 500, far, RATE, ROWS, phase=0)
    np.testing.assert_allclose(sparse[skipped:], expected, atol=2e-4)


def test_huge_scores_give_bounded_steps():
    matrix, tiles = example(16, 3, 1, 2, count=1)
    matrix *= 8
    expected, _ = reference(matrix, tiles, RATE)
    kernel.train_tiles(matrix, 16, tiles, RATE, ROWS, phase=0)
    np.testing.assert_allclose(matrix, expected, atol=2e-4)
