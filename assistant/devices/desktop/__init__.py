"""This computer's desktop: its windows, their pixels and the pointer. One file for each system."""
