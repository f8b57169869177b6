"""From a picture and a question to a grounded answer. Knows no device, thread or window."""
