"""Fractal layouts and convolutions in plain NumPy, written apart from ascsim's own."""

import numpy as np

C_NAMES = {"float16": "half", "float32": "float"}


def c_name(dtype):
    return C_NAMES.get(np.dtype(dtype).name, np.dtype(dtype).name + "_t")


def up(count, unit=16):
    return -(-count // unit) * unit


def c0(dtype):
    return 32 // np.dtype(dtype).itemsize


def padded(matrix, rows, cols):
    return np.pad(matrix, ((0, up(len(matrix), rows) - len(matrix)), (0, up(matrix.shape[1], cols) - matrix.shape[1])))


def _boxed(matrix, across):
    across = across or c0(matrix.dtype)
    matrix = padded(matrix, 16, across)
    return matrix.reshape(len(matrix) // 16, 16, -1, across)


def zz(matrix, across=None):
    return _boxed(matrix, across).transpose(0, 2, 1, 3).ravel()


def nz(matrix, across=None):
    return _boxed(matrix, across).transpose(2, 0, 1, 3).ravel()


def zn(matrix, across=None):
    return nz(matrix.T, across)


def left(matrix, product):
    return nz(matrix) if product == "950" else zz(matrix)


def nibbles(values):
    """Packs pairs along the last axis, the first one lowest."""
    codes = values.astype(np.uint8) & 15
    return codes[..., 0::2] | codes[..., 1::2] << 4


def channel_blocks(image, block=None):
    block = block or c0(image.dtype)
    return [image[..., first : first + block] for first in range(0, image.shape[-1], block)]


def nc1hwc0(image, block=None):
    return np.concatenate([part.ravel() for part in channel_blocks(image, block)])


def unrolled(image, taps, strides=(1, 1), dilations=(1, 1), pads=((0, 0), (0, 0)), fill=0, block=None):
    """The img2col matrix of a (height, width, channels) image."""
    image = np.pad(image, (*pads, (0, 0)), constant_values=fill)
    spans = [(count - 1) * dilation + 1 for count, dilation in zip(taps, dilations)]
    return np.array(
        [
            nc1hwc0(image[y : y + spans[0] : dilations[0], x : x + spans[1] : dilations[1]], block)
            for y in range(0, image.shape[0] - spans[0] + 1, strides[0])
            for x in range(0, image.shape[1] - spans[1] + 1, strides[1])
        ]
    )


def values(array):
    return str(np.asarray(array).ravel().tolist())


def declare(space, name, array, dtype=None):
    return f".{space} {dtype or c_name(array.dtype)} {name}[{array.size}] = {values(array)}\n"


def call(name, *operands, **named):
    spelt = [
        *map(str, operands),
        *(f"{key}={str(value).lower() if isinstance(value, bool) else value}" for key, value in named.items()),
    ]
    return f"{name}({', '.join(spelt)})\n"


def load_3d(target="l0a", dst="cols", src="fmap", taps=(1, 1), strides=(1, 1), dilations=(1, 1), **changed):
    operands = {
        "k_extension": 16, "m_extension": 16, "k_start_pt": 0, "m_start_pt": 0,
        "stride_w": strides[1], "stride_h": strides[0], "filter_w": taps[1], "filter_h": taps[0],
        "dilation_filter_w": dilations[1], "dilation_filter_h": dilations[0],
        "filter_size_w": False, "filter_size_h": False, "transpose": False, "f_matrix_ctrl": False, "channel_size": 16,
    }  # fmt: skip
    return call(f"asc_copy_l12{target}", dst, src, **operands | changed)


def set_fmatrix(height, width, pads=((0, 0), (0, 0)), suffix=""):
    (top, bottom), (before, after) = pads
    return (
        f"asc_set_l13d_fmatrix{suffix} {{l1_height={height}, l1_width={width}, padding_top_size={top}, "
        f"padding_bottom_size={bottom}, padding_left_size={before}, padding_right_size={after}}}\n"
    )


def set_repeat(column_stride=0, times=1, stride=0, mode=0, first=0, name="asc_set_l13d_rpt"):
    return f"{name} {{config={first << 48 | column_stride << 32 | mode << 24 | times << 16 | stride}}}\n"
