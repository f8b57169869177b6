"""From a message to what is heard: the queue, and print put into words."""
