"""Recognises one line of print, with the model that RapidOCR's wheel holds.

The model is run directly: RapidOCR's own pipeline pads every line to 320 pixels, four times a usual cell,
and doesn't say how sure it was of each character.
"""

from functools import cache
from importlib.metadata import distribution
from typing import Any

import cv2
import numpy as np
from msgspec import Struct

MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"
HEIGHT = 48  # of the model's input
WIDEST = 4000
SURE = 0.9  # of a character that needs no second look


class Char(Struct, gc=False):
    char: str
    x: float  # in the picture
    sure: float
    rival: str = ""  # the next best reading


@cache
def _model() -> tuple[Any, list[str]]:
    import onnxruntime  # a PDF with its own text never needs it

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for each width
    session = onnxruntime.InferenceSession(
        str(distribution("rapidocr").locate_file(MODEL)), options, providers=["CPUExecutionProvider"]
    )
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def recognise(line: np.ndarray, stretch: float = 1.0) -> list[Char]:
    session, alphabet = _model()
    width = min(max(round(line.shape[1] * stretch * HEIGHT / line.shape[0] / 8) * 8, 16), WIDEST)
    method = cv2.INTER_AREA if line.shape[0] > HEIGHT else cv2.INTER_CUBIC
    scaled = cv2.resize(line, (width, HEIGHT), interpolation=method).astype(np.float32) / 127.5 - 1
    (steps,) = session.run(None, {"x": np.repeat(scaled[None, None], 3, axis=1)})[0]
    chars: list[Char] = []
    previous = 0
    for step, best in enumerate(steps.argmax(1).tolist()):
        sure = float(steps[step, best])
        if best and best == previous:
            chars[-1].sure = max(chars[-1].sure, sure)
        elif best:
            steps[step, [0, best]] = 0
            x = (step + 0.5) * line.shape[1] / len(steps)
            chars.append(Char(alphabet[best], x, sure, alphabet[steps[step].argmax()]))
        previous = best
    return chars
