"""The question-controlled captioner: GQAM joined with DEVICE. See docs/captioner.md.

In shapes, B is scenes, O objects, N OCR tokens, C concepts, P pieces of the questions and initial
captions, Q questions, S decoding steps,
V words of the vocabulary, H heads and D the network's width.
"""
