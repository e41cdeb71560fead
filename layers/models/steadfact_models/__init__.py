"""The base models, run on ONNX Runtime."""
