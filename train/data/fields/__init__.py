"""The product's task: questions about the fields of rendered scenes and labelled photos."""
