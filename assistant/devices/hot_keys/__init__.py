"""Keys for talk and stop that work while another program has the focus, and never reach it."""
