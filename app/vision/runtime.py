"""OpenVINO behind one small type."""

import os
import queue
from pathlib import Path
from typing import Any

import openvino as ov
from openvino.preprocess import ColorFormat, PrePostProcessor

from app.vision.frames import Floats, Pixels

Graph = Any  # an openvino.Model

_THREADS_PER_STREAM = 4  # these small networks gain little from more


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runtime:
    def __init__(self, device: str = "CPU", threads: int | None = None) -> None:
        self._core = ov.Core()
        self._device = device
        self._threads = threads or usable_cores()

    @property
    def has_fast_int8(self) -> bool:
        if self._device != "CPU":
            return False
        return self._core.get_property("CPU", "DEVICE_ARCHITECTURE") == "intel64" and "INT8" in self._core.get_property(
            "CPU", "OPTIMIZATION_CAPABILITIES"
        )

    def read(self, path: Path) -> Graph:
        graph = self._core.read_model(path)
        for parameter in graph.get_parameters():
            if not parameter.output(0).get_target_inputs():  # SFace's file lists 29 inputs that nothing reads
                graph.remove_parameter(parameter)
        return graph

    def compile(self, graph: Graph, *, bgr: bool = False, mean: float = 0.0, scale: float = 1.0) -> "Session":
        """Compile a graph of NCHW floats so that it takes batches of RGB pictures as they are."""
        steps = PrePostProcessor(graph)
        steps.input().tensor().set_element_type(ov.Type.u8).set_layout(ov.Layout("NHWC"))
        steps.input().model().set_layout(ov.Layout("NCHW"))
        steps.input().preprocess().convert_element_type(ov.Type.f32)
        if bgr:
            steps.input().tensor().set_color_format(ColorFormat.RGB)
            steps.input().preprocess().convert_color(ColorFormat.BGR)
        if (mean, scale) != (0, 1):
            steps.input().preprocess().mean(mean).scale(scale)
        streams = max(1, self._threads // _THREADS_PER_STREAM)
        cpu_options = {
            "INFERENCE_NUM_THREADS": self._threads,
            "NUM_STREAMS": streams,
            "ENABLE_CPU_PINNING": False,  # other workers share these cores
            "INFERENCE_PRECISION_HINT": "f32",  # thresholds must mean the same on every CPU
        }
        compiled = self._core.compile_model(steps.build(), self._device, cpu_options if self._device == "CPU" else {})
        return Session([compiled.create_infer_request() for _ in range(streams)])


class Session:
    """A compiled network that any thread may call."""

    def __init__(self, requests: list[Any]) -> None:
        self._idle: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for request in requests:
            self._idle.put(request)

    def run(self, pictures: Pixels) -> list[Floats]:
        """pictures is (batch, height, width, 3); returns the graph's outputs in order."""
        request = self._idle.get()
        try:
            request.set_input_tensor(ov.Tensor(pictures, shared_memory=True))
            request.infer()
            return [tensor.data.copy() for tensor in request.output_tensors]
        finally:
            self._idle.put(request)
