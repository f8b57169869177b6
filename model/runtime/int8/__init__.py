"""Transformers in 8-bit integers on ONNX Runtime, converted on the user's computer and cached."""
