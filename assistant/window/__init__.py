"""The window. It runs in a helper process, so that no model can freeze it or its screen reader.

`link` and `viewfinder` are the app's end. Only the other modules import Qt.
"""
