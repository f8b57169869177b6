"""What models learn from. The files beside this one are model-written wordings and answers."""
